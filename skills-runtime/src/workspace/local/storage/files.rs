//! Reads and writes a workspace's files. Those of a skill with a grant are stored outside its root, in `granted`.

use std::collections::HashSet;
use std::io::{self, ErrorKind};

use cap_std::fs::Dir;
use skills_format::path;

use super::folders::remove_links;
use super::leftovers::LOCK;
use super::{GRANTED_FILES, Storage, WORK, granted_path};
use crate::Resource;
use crate::lock::lock;
use crate::workspace::executor::Listing;
use crate::workspace::layout::{FOLDERS, SKILLS};
use crate::workspace::local::folder::Folder;
use crate::workspace::local::permissions::unlock;
use crate::workspace::shared_folders::SHARED;

/// How many folders a snapshot looks into. It does so on the executor, which must not be held up.
const SEARCHED_FOLDERS: usize = 1000;

impl Storage {
    /// The folder in which `path` is to be looked up.
    pub(in super::super) fn holding(&self, path: &str) -> io::Result<Folder> {
        Ok(match self.grant_over(path) {
            Some(skill) => {
                let dir = self.top()?.open_dir(granted_path(skill, GRANTED_FILES))?;
                Folder::new(dir, path::join(SKILLS, skill))
            }
            None => Folder::new(self.root()?, String::new()),
        })
    }

    pub(in super::super) fn write(&self, file: &Resource) -> io::Result<()> {
        if self.grant_over(file.path()).is_some() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "only that skill can change its folder"));
        }
        let folder = self.holding(file.path())?;
        // A file may always be made smaller, which is how a full workspace is tidied without a shell.
        let length = file.bytes().len() as u64;
        let earlier = folder.length(file.path());
        if let Some(limits) = self.layout.limits
            && earlier.is_none_or(|earlier| length > earlier)
        {
            self.size.reserve(length - earlier.unwrap_or(0), limits.disk)?;
        }
        folder.write(file)
    }

    pub(in super::super) fn list(&self, folder: &str) -> io::Result<Listing> {
        if FOLDERS.contains(&folder) {
            // If this fails, the listing says what is wrong.
            let _ = self.make_folders();
        }
        self.holding(folder)?.list(folder)
    }

    pub(in super::super) fn write_skill(&self, folder: &str, files: &[Resource]) -> io::Result<()> {
        let mut record = lock(&self.record);
        let paths = files.iter().filter_map(|file| path::below(folder, file.path())).map(str::to_owned);
        record.skills.entry(folder.to_owned()).or_default().extend(paths);
        if self.layout.is_kept {
            record.save(self.top()?)?;
        }
        drop(record);
        if self.grant_over(folder).is_none() {
            self.root()?.create_dir_all(folder)?;
        }
        let own = self.skill_folder(folder)?;
        files.iter().try_for_each(|file| own.write(file))
    }

    /// Deletes skills' files and empty folders. What cannot be deleted is passed over: a script may have deleted it
    /// already, or put files of its own in a folder.
    pub(in super::super) fn remove(&self, paths: &[String]) {
        for path in paths {
            let Some(folder) = skill_of(path).map(|skill| path::join(SKILLS, skill)) else { continue };
            if *path != folder {
                let _ = self.skill_folder(&folder).map(|own| own.remove(path));
                continue;
            }
            let _ = self.skill_dir(&folder).map(|own| remove_links(&own));
            // A granted skill's folder is a mount point in every call, so only the others are removed.
            if self.grant_over(path).is_none() {
                let _ = self.root().and_then(|root| root.remove_dir(path));
            }
        }
    }

    /// Those of `files` that do not exist.
    pub(in super::super) fn missing(&self, files: &[String]) -> io::Result<HashSet<String>> {
        let mut missing = HashSet::new();
        for neighbours in files.chunk_by(|a, b| self.grant_over(a) == self.grant_over(b)) {
            let folder = self.holding(&neighbours[0])?;
            missing.extend(neighbours.iter().filter(|file| folder.lacks(file)).cloned());
        }
        Ok(missing)
    }

    /// Whether it has no file but caches and the skills' own. It stops at the first other one.
    pub(in super::super) fn holds_only_skills(&self) -> io::Result<bool> {
        let mut own = HashSet::from([LOCK.to_owned()]);
        for (folder, files) in &lock(&self.record).skills {
            let granted = self.grant_over(folder).map(|skill| granted_path(skill, GRANTED_FILES));
            let place = granted.unwrap_or_else(|| path::join(WORK, folder));
            own.extend(files.iter().map(|file| path::join(&place, file)));
        }
        let (top, mut folders) = (self.top()?, vec![String::new()]);
        for _ in 0..SEARCHED_FOLDERS {
            let Some(folder) = folders.pop() else { return Ok(true) };
            for entry in top.read_dir(path::join(".", &folder))? {
                let entry = entry?;
                let (path, kind) =
                    (path::join(&folder, &entry.file_name().to_string_lossy()), entry.file_type()?);
                if kind.is_file() && !own.contains(&path) {
                    return Ok(false);
                }
                if kind.is_dir() && !is_cache(&path) {
                    folders.push(path);
                }
            }
        }
        Ok(false)
    }

    fn skill_folder(&self, folder: &str) -> io::Result<Folder> {
        Ok(Folder::new(self.skill_dir(folder)?, folder.to_owned()))
    }

    /// Opens a skill's folder so that no link leads out of it. Otherwise its files could land in another skill's.
    pub(super) fn skill_dir(&self, folder: &str) -> io::Result<Dir> {
        let (dir, path) = match self.grant_over(folder) {
            Some(skill) => (self.top()?, granted_path(skill, GRANTED_FILES)),
            None => (self.root()?, folder.to_owned()),
        };
        if !dir.symlink_metadata(&path)?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        unlock(&dir, &path)?;
        dir.open_dir(path)
    }

    /// The skill with a grant in whose folder `path` lies.
    fn grant_over<'a>(&self, path: &'a str) -> Option<&'a str> {
        skill_of(path).filter(|&skill| self.layout.granted.contains(skill))
    }
}

/// Whether programs make the files in `folder` again when they need them. The path is from the outermost folder.
fn is_cache(folder: &str) -> bool {
    let is_users = SHARED.iter().any(|shared| path::below(&path::join(WORK, shared), folder).is_some());
    !is_users && matches!(path::file_name(folder), ".cache" | "__pycache__")
}

/// The name of the folder in `skills` that `path` is, or lies in.
fn skill_of(path: &str) -> Option<&str> {
    path::below(SKILLS, path)?.split('/').next()
}
