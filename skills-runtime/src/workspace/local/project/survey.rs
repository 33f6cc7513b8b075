//! What is in a project at one moment, and which parts of it scripts are kept from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use skills_format::path::SKILL_FILE;

use super::secrets::{self, Cover};
use super::{Project, names};

#[derive(Default)]
pub(in super::super) struct Survey {
    /// The size and the time of last change of each file and link that is not protected, by its path from the root.
    /// The other paths here are absolute.
    pub(super) files: HashMap<String, Option<(u64, SystemTime)>>,
    /// Whether `files` is filled, which takes a system call for each.
    has_files: bool,
    /// What has a protected name, and each link in such a folder, since a link leads to what is obeyed.
    pub(in super::super) protected: BTreeMap<PathBuf, Option<Link>>,
    /// Real paths. The target of a broken link is among them, though it does not exist.
    pub(in super::super) read_only: BTreeSet<PathBuf>,
    /// The real paths of files that hold secrets.
    pub(in super::super) secrets: BTreeMap<PathBuf, Cover>,
    /// The folders that could not be read. They are hidden whole, since a script could unlock them.
    pub(in super::super) closed: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq)]
pub(in super::super) struct Link {
    pub(super) text: PathBuf,
    /// Where it leads in the end. `None` if it is broken.
    pub(super) target: Option<PathBuf>,
}

impl Link {
    pub(super) fn at(path: &Path) -> Option<Self> {
        Some(Self { text: fs::read_link(path).ok()?, target: fs::canonicalize(path).ok() })
    }
}

impl Survey {
    pub(super) fn without_files(project: &Project) -> Self {
        Self::walk(project, false, |_| {})
    }

    /// `open` is called on each folder before it is read.
    pub(super) fn new(project: &Project, open: impl Fn(&Path)) -> Self {
        Self::walk(project, true, open)
    }

    fn walk(project: &Project, has_files: bool, open: impl Fn(&Path)) -> Self {
        let mut survey = Self { has_files, ..Self::default() };
        let mut folders = vec![(project.root.clone(), false)];
        while let Some((folder, is_protected)) = folders.pop() {
            open(&folder);
            // Looking up `.` fails in a folder that can be listed but not entered.
            match fs::read_dir(folder.join(".")).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
                Ok(entries) => folders
                    .extend(entries.iter().filter_map(|it| survey.add(project, it, &folder, is_protected))),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(_) => _ = survey.closed.insert(folder),
            }
        }
        // These may be where the walk does not go, such as below a link.
        for path in project.fixed.iter().filter(|path| path.symlink_metadata().is_ok()) {
            survey.protect(project, path);
        }
        survey
    }

    /// Gives `entry` back if it is a folder to look into, with whether it is protected.
    fn add(
        &mut self,
        project: &Project,
        entry: &DirEntry,
        folder: &Path,
        is_in_protected: bool,
    ) -> Option<(PathBuf, bool)> {
        let (path, kind) = (folder.join(entry.file_name()), entry.file_type().ok()?);
        let is_protected = names::is_protected(&path) || project.fixed.contains(&path);
        let relative = project.relative(&path);
        let cover = if kind.is_dir() {
            None
        } else {
            secrets::cover(project, &relative, is_protected || is_in_protected)
        };
        // Without its link, the next survey would not know a secret's file for what it is.
        if is_protected || (kind.is_symlink() && (is_in_protected || cover.is_some())) {
            self.protect(project, &path);
        }
        if kind.is_dir() {
            return names::is_surveyed(&path).then_some((path, is_protected || is_in_protected));
        }
        if let Some(cover) = cover {
            self.secrets.extend(project.real(&path).filter(|real| real.is_file()).map(|real| (real, cover)));
        }
        if self.has_files && !is_protected && !is_in_protected {
            let stamp = entry.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
            self.files.insert(relative, stamp.ok());
        }
        None
    }

    fn protect(&mut self, project: &Project, path: &Path) {
        let skill =
            path.parent().filter(|&folder| names::is_named(path, SKILL_FILE) && folder != project.root);
        let real = [path].into_iter().chain(skill).filter_map(|path| project.real(path));
        // A link back to the top must not close the whole project.
        self.read_only.extend(real.filter(|real| *real != project.root));
        // What is below a link is protected at its real place, if that is in the project.
        if path.parent().is_some_and(|folder| project.real(folder).is_some_and(|real| real == folder)) {
            self.protected.insert(path.to_owned(), Link::at(path));
        }
    }

    pub(in super::super) fn is_read_only(&self, real: &Path) -> bool {
        real.ancestors().any(|path| self.read_only.contains(path))
    }

    pub(super) fn is_hidden(&self, real: &Path) -> bool {
        self.secrets.contains_key(real) || self.is_closed(real)
    }

    pub(super) fn is_closed(&self, real: &Path) -> bool {
        real.ancestors().any(|path| self.closed.contains(path))
    }
}
