//! A folder of a tree, as a tree of its own.

use std::fmt;
use std::io;

use super::LockedSource;
use crate::loader::options::Filter;
use crate::loader::tree::{Entry, FileStart, Stamp, Target, Tree};
use crate::path;

/// What is below one folder of another tree.
pub struct Subtree<'a> {
    tree: &'a dyn Tree,
    folder: &'a str,
    label: String,
    /// Decides which files are executable, since a checkout or a package may have lost the modes.
    pub(super) locked: Option<&'a LockedSource>,
    /// The caller's `include`, which a skill must pass as well as the source's.
    pub(super) filter: Option<&'a Filter>,
}

impl<'a> Subtree<'a> {
    /// The tree whose root is `folder` of `tree`.
    pub fn new(tree: &'a dyn Tree, folder: &'a str) -> Self {
        Self { tree, folder, label: path::join(tree.label(), folder), locked: None, filter: None }
    }

    /// Whether the lock says that `file` is executable, if there is a lock.
    fn locked_mode_bit(&self, file: &str) -> Option<bool> {
        Some(self.locked?.files.get(file).is_some_and(|file| file.is_executable))
    }
}

impl Tree for Subtree<'_> {
    fn label(&self) -> &str {
        &self.label
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.tree.list(&path::join(self.folder, folder))
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        let start = self.tree.read(&path::join(self.folder, file), limit)?;
        Ok(FileStart { has_mode_bit: self.locked_mode_bit(file).unwrap_or(start.has_mode_bit), ..start })
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        self.tree.follow(&path::join(self.folder, path))
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let stamp = self.tree.stamp(&path::join(self.folder, path))?;
        Some(Stamp { has_mode_bit: self.locked_mode_bit(path).unwrap_or(stamp.has_mode_bit), ..stamp })
    }

    fn skips(&self, folder: &str) -> bool {
        let matched = if folder.is_empty() { path::file_name(&self.label) } else { folder };
        self.filter.is_some_and(|filter| !filter.includes(matched))
            || self.tree.skips(&path::join(self.folder, folder))
    }
}

impl fmt::Debug for Subtree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subtree").field(&self.label).finish()
    }
}
