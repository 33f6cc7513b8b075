//! A workspace's files. A script may have planted anything here, so every path goes through one `Dir`.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, OpenOptions};
#[cfg(unix)]
use cap_std::fs::{OpenOptionsExt, Permissions, PermissionsExt};
use skills_format::path;

use super::delete::Deletion;
use crate::Resource;

const LISTED_ENTRIES: usize = 100_000;

pub(super) struct Folder {
    dir: Dir,
    root: String,
    /// After `dir`, since Windows cannot delete a folder that is open.
    _temporary: Temporary,
}

impl Folder {
    pub(super) fn new(parent: &Path, folders: &[PathBuf]) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let temporary = builder.prefix("skills-").tempdir_in(parent)?;
        let root =
            temporary.path().to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?.to_owned();
        let dir = Dir::open_ambient_dir(&root, ambient_authority())?;
        folders.iter().try_for_each(|folder| dir.create_dir_all(folder))?;
        let deletion = Deletion::new(dir.try_clone()?, temporary.keep());
        Ok(Self { dir, root, _temporary: Temporary(Some(deletion)) })
    }

    pub(super) fn root(&self) -> &str {
        &self.root
    }

    pub(super) fn write(&self, resource: &Resource) -> io::Result<()> {
        self.dir.create_dir_all(path::parent(resource.path()))?;
        let mut file =
            self.open(resource.path(), OpenOptions::new().write(true).create(true).truncate(true))?;
        #[cfg(unix)]
        if resource.is_executable() {
            file.set_permissions(Permissions::from_mode(0o755))?;
        }
        file.write_all(resource.bytes())
    }

    pub(super) fn remove(&self, paths: &[String]) {
        for path in paths {
            // A script may have deleted it, or filled it with files of its own.
            let _ = self.dir.remove_file(path).or_else(|_| self.dir.remove_dir(path));
        }
    }

    pub(super) fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let file = self.open(path, OpenOptions::new().read(true))?;
        if file.metadata()?.len() > limit {
            return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {limit} bytes")));
        }
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn list(&self, folder: String) -> io::Result<Vec<String>> {
        let (mut files, mut folders, mut seen) = (Vec::new(), vec![folder], 0);
        while let Some(folder) = folders.pop() {
            for entry in self.dir.read_dir(or_root(&folder))? {
                let entry = entry?;
                let kind = entry.file_type()?;
                match entry.file_name().to_str().map(|name| path::join(&folder, name)) {
                    Some(path) if kind.is_dir() => folders.push(path),
                    Some(path) if kind.is_file() || self.dir.is_file(&path) => files.push(path),
                    Some(_) => {}
                    None => tracing::warn!(folder, "a name that is not UTF-8 is left out of a listing"),
                }
                seen += 1;
                if seen > LISTED_ENTRIES {
                    return Err(io::Error::other(format!("it has over {LISTED_ENTRIES} entries")));
                }
            }
        }
        Ok(files)
    }

    fn open(&self, path: &str, options: &mut OpenOptions) -> io::Result<File> {
        if self.dir.is_dir(or_root(path)) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Without this, opening a FIFO would wait for its other end.
        #[cfg(unix)]
        options.custom_flags(libc::O_NONBLOCK);
        let file = self.dir.open_with(path, options)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
        }
        Ok(file)
    }
}

struct Temporary(Option<Deletion>);

impl Drop for Temporary {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Deletion::start);
    }
}

fn or_root(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}
