//! Where a workspace's files are on the disk.
//!
//! The workspace's root is one of several folders. A confined program cannot reach the others by a path.
//!
//! ```text
//! skills-<id>/
//!     work/                              the workspace's root
//!     tmp/                               an isolated program's /tmp
//!     granted/<skill>/{files,home,tmp}/  for each skill with a grant
//!     workspace.json                     the record of a kept workspace
//! ```

mod files;
pub(super) mod folders;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use skills_format::path;
use uuid::Uuid;

use super::delete::Deletion;
use super::permissions::{create_private, unlock_root};
use super::record::Record;
use crate::workspace::skills::removal_order;

const WORK: &str = "work";
const GRANTED: &str = "granted";
pub(super) const GRANTED_FILES: &str = "files";

/// What all the workspaces of a runtime have in common.
pub(super) struct Layout {
    pub(super) parent: PathBuf,
    pub(super) is_kept: bool,
    /// Where programs find the root, if the sandbox mounts it somewhere.
    pub(super) mount_point: Option<&'static str>,
    /// The names of the skills that have a grant.
    pub(super) granted: BTreeSet<String>,
}

pub(super) struct Storage {
    pub(super) layout: Arc<Layout>,
    name: String,
    /// The outermost folder, until it is deleted. It is the only descriptor that an idle workspace holds.
    top: RwLock<Option<Dir>>,
    host_root: String,
    record: Mutex<Record>,
}

impl Storage {
    pub(super) fn create(layout: &Arc<Layout>) -> io::Result<Self> {
        let name = format!("skills-{}", &Uuid::new_v4().simple().to_string()[20..]);
        create_private(&layout.parent.join(&name))?;
        let storage = Self::open(layout, name)?;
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
        Ok(storage)
    }

    fn open(layout: &Arc<Layout>, name: String) -> io::Result<Self> {
        let path = layout.parent.join(&name);
        let top = RwLock::new(Some(Dir::open_ambient_dir(&path, ambient_authority())?));
        let root = path.join(WORK);
        let host_root = root.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?.to_owned();
        Ok(Self { layout: Arc::clone(layout), name, top, host_root, record: Mutex::default() })
    }

    fn fill(&self) -> io::Result<()> {
        create_private(Path::new(&self.host_root))?;
        if self.layout.is_kept {
            Record::default().save(self.top()?)?;
        }
        self.make_folders()
    }

    pub(super) fn delete(&self) -> io::Result<()> {
        self.take_for_deletion().map_or(Ok(()), |mut deletion| deletion.finish())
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
        let top = self.top.read().unwrap_or_else(PoisonError::into_inner);
        top.as_ref().ok_or_else(|| io::Error::other("the workspace has been deleted"))?.try_clone()
    }

    pub(super) fn root(&self) -> io::Result<Dir> {
        let root = self.top()?.open_dir(WORK);
        let root =
            root.map_err(|error| io::Error::new(error.kind(), format!("the workspace is gone: {error}")))?;
        unlock_root(&root)?;
        Ok(root)
    }

    fn take_for_deletion(&self) -> Option<Deletion> {
        let top = self.top.write().unwrap_or_else(PoisonError::into_inner).take()?;
        Some(Deletion::new(top, self.top_path()))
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
