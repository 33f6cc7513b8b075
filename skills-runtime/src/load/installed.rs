//! The tree behind `Loader::skip_installed`.

use std::io;
use std::path::Path;

use skills_format::{DiskTree, Entry, FileStart, Target, Tree};

use crate::install::is_unedited_install;

/// A folder on disk whose unchanged installed skills are skipped.
pub(super) struct WithoutInstalled {
    tree: DiskTree,
}

impl WithoutInstalled {
    pub(super) fn new(root: &Path) -> Self {
        Self { tree: DiskTree::new(root) }
    }
}

impl Tree for WithoutInstalled {
    fn label(&self) -> &str {
        self.tree.label()
    }

    fn manifest(&self) -> Option<&str> {
        self.tree.manifest()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.tree.list(folder)
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        self.tree.read(file, limit)
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        self.tree.follow(path)
    }

    fn skips(&self, folder: &str) -> bool {
        is_unedited_install(&self.tree.root().join(folder))
    }
}
