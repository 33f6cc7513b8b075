//! What the loader needs from the place where skills are kept.

mod disk;
mod memo;
mod memory;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

pub use disk::DiskTree;
pub(crate) use memo::{Key, Memo, Remembered};
pub use memory::MemoryTree;
pub(crate) use memory::PathFlaw;

/// Folders and files below a root. Paths are `/`-separated, and the root is the empty path.
pub trait Tree: Sync {
    /// The root as diagnostics show it.
    fn label(&self) -> &str;

    /// The entries of a folder, in any order.
    ///
    /// # Errors
    /// If the folder cannot be read.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Up to `limit` bytes of a regular file.
    ///
    /// # Errors
    /// If the file cannot be read.
    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart>;

    /// Where `path` leads once every symbolic link in it is followed.
    ///
    /// # Errors
    /// If it leads nowhere.
    fn follow(&self, path: &str) -> io::Result<Target>;

    /// The stamp of `path`, or `None` unless any later change to it is sure to give another.
    fn stamp(&self, _path: &str) -> Option<Stamp> {
        None
    }

    /// The name of the manifest at the root that lists the skills, if the user named one.
    fn manifest(&self) -> Option<&str> {
        None
    }

    /// Whether the skill in `folder` is left unread. Others may still link to its files.
    fn skips(&self, _folder: &str) -> bool {
        false
    }
}

/// A name in a folder.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The name, which need not be UTF-8.
    pub name: OsString,
    /// What it names. A link is not followed.
    pub kind: Kind,
}

/// What an [`Entry`] names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A FIFO, socket or device.
    Special,
}

/// The first bytes of a file, and what is known of the whole.
#[derive(Debug, Clone)]
pub struct FileStart {
    /// The bytes that were asked for.
    pub bytes: Vec<u8>,
    /// The size of the whole file.
    pub size: u64,
    /// Whether the file's mode lets it be run.
    pub has_mode_bit: bool,
}

/// Tells one state of a file, or of a folder's entries, from another without reading them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub(crate) inode: u64,
    pub(crate) size: u64,
    /// The times of the last write and of the last change of any kind, in nanoseconds.
    pub(crate) written: u64,
    pub(crate) changed: u64,
    /// As in [`FileStart`], since a lock can change it while the file stays the same.
    pub(crate) has_mode_bit: bool,
}

/// The end of a chain of symbolic links.
#[derive(Debug, Clone)]
pub struct Target {
    /// A path without links, so that equal paths mean the same file.
    pub real: PathBuf,
    /// What is there.
    pub kind: Kind,
}
