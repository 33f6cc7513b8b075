//! Where a workspace's files are on the disk.
//!
//! The workspace's root is one of several folders. A confined program cannot reach the others by a path.
//!
//! ```text
//! skills-<id>/, or skills-tmp-<id>/ if it is not kept
//!     work/                              the workspace's root
//!     tmp/                               an isolated program's /tmp
//!     granted/<skill>/{files,home,tmp}/  for each skill with a grant
//!     granted/<skill>/untrusted/         empty; it is there if an untrusted skill has run with that grant
//!     untrusted/<skill>/{home,tmp}/      for each other skill that is untrusted and has run
//!     workspace.json                     the record of a kept workspace
//!     lock                               held by the server, if the workspace is not kept
//! ```

mod files;
pub(super) mod folders;
pub(super) mod leftovers;
mod size;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use skills_format::path;
use uuid::Uuid;

pub(super) use self::size::Size;
use super::delete::Deletion;
use super::permissions::{create_private, unlock_root};
use super::record::Record;
use crate::workspace::invocation::Caller;
use crate::workspace::limits::Limits;
use crate::workspace::skills::removal_order;

const WORK: &str = "work";
const GRANTED: &str = "granted";
const UNTRUSTED: &str = "untrusted";
pub(super) const GRANTED_FILES: &str = "files";

/// What all the workspaces of a runtime have in common.
pub(super) struct Layout {
    pub(super) parent: PathBuf,
    pub(super) is_kept: bool,
    /// Where programs find the root, if the sandbox mounts it somewhere.
    pub(super) mount_point: Option<&'static str>,
    /// The names of the skills that have a grant.
    pub(super) granted: BTreeSet<String>,
    /// `None` without a sandbox.
    pub(super) limits: Option<Limits>,
}

pub(super) struct Storage {
    pub(super) layout: Arc<Layout>,
    name: String,
    /// Tells other servers that the workspace is in use. It is the only descriptor that an idle workspace holds.
    lock: Option<File>,
    is_deleted: AtomicBool,
    pub(super) size: Arc<Size>,
    host_root: String,
    record: Mutex<Record>,
}

impl Storage {
    pub(super) fn create(layout: &Arc<Layout>) -> io::Result<Self> {
        let prefix = if layout.is_kept { "skills-" } else { leftovers::PREFIX };
        let name = format!("{prefix}{}", &Uuid::new_v4().simple().to_string()[20..]);
        create_private(&layout.parent.join(&name))?;
        let mut storage = Self::open(layout, name)?;
        match storage.fill() {
            Ok(()) => Ok(storage),
            Err(error) => storage.delete().and(Err(error)),
        }
    }

    /// Opens a kept workspace. The skills in it are removed, since they may have changed or been disabled.
    pub(super) fn reopen(layout: &Arc<Layout>, name: &str) -> io::Result<Self> {
        if !path::is_plain_name(name) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "that is not a workspace's name"));
        }
        let opened = Self::open(layout, name.to_owned()).and_then(|storage| {
            storage.root()?;
            Ok((Record::load(&storage.top()?)?, storage))
        });
        let (record, storage) = opened.map_err(|error| match error.kind() {
            kind @ ErrorKind::NotFound => {
                io::Error::new(kind, format!("it is gone from `{}`", layout.parent.display()))
            }
            _ => error,
        })?;
        for (folder, files) in record.skills {
            storage.remove(&removal_order(&folder, files.iter().map(String::as_str)));
        }
        storage.size.measure();
        Ok(storage)
    }

    fn open(layout: &Arc<Layout>, name: String) -> io::Result<Self> {
        let root = layout.parent.join(&name).join(WORK);
        let host_root = root.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?.to_owned();
        let size = Arc::new(Size::new(layout.parent.join(&name)));
        let (lock, is_deleted, record) = Default::default();
        Ok(Self { layout: Arc::clone(layout), name, lock, is_deleted, size, host_root, record })
    }

    fn fill(&mut self) -> io::Result<()> {
        if self.layout.is_kept {
            Record::default().save(self.top()?)?;
        } else {
            self.lock = Some(leftovers::lock_new(&self.top_path())?);
        }
        create_private(Path::new(&self.host_root))?;
        self.make_folders()
    }

    pub(super) fn delete(&self) -> io::Result<()> {
        self.take_for_deletion().map_or(Ok(()), |deletion| deletion.finish())
    }

    pub(super) fn kept_name(&self) -> Option<String> {
        self.layout.is_kept.then(|| self.name.clone())
    }

    pub(super) fn host_root(&self) -> &str {
        &self.host_root
    }

    /// The root's path as programs see it.
    pub(super) fn visible_root(&self) -> &str {
        self.layout.mount_point.unwrap_or(&self.host_root)
    }

    pub(super) fn top_path(&self) -> PathBuf {
        self.layout.parent.join(&self.name)
    }

    pub(super) fn top(&self) -> io::Result<Dir> {
        if self.is_deleted.load(Ordering::Relaxed) {
            return Err(io::Error::other("the workspace has been deleted"));
        }
        Dir::open_ambient_dir(self.top_path(), ambient_authority())
    }

    pub(super) fn root(&self) -> io::Result<Dir> {
        let root = self.top().and_then(|top| top.open_dir(WORK));
        let root = root.map_err(|error| {
            io::Error::new(error.kind(), format!("the workspace cannot be opened: {error}"))
        })?;
        unlock_root(&root)?;
        Ok(root)
    }

    fn take_for_deletion(&self) -> Option<Deletion> {
        (!self.is_deleted.swap(true, Ordering::Relaxed)).then(|| Deletion::new(self.top_path()))
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if !self.layout.is_kept
            && let Some(deletion) = self.take_for_deletion()
        {
            deletion.start();
        }
    }
}

/// One of a granted skill's own folders, from the outermost folder.
pub(super) fn granted_path(skill: &str, part: &str) -> String {
    format!("{GRANTED}/{skill}/{part}")
}

/// The folder that has the `home` and the `tmp` of `caller`, from the outermost folder. `None` if it has the session's.
pub(super) fn private_folder(caller: &Caller) -> Option<String> {
    match caller {
        Caller::Skill { granted: Some(skill), .. } => Some(path::join(GRANTED, skill)),
        Caller::Skill { is_trusted: false, folder, .. } => {
            Some(path::join(UNTRUSTED, path::file_name(folder)))
        }
        _ => None,
    }
}
