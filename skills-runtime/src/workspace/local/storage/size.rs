//! How much of the disk a workspace takes.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};

use crate::workspace::limits::Exceeded;
use crate::workspace::local::permissions::unlock;

/// What even an empty file counts for, so that the limit bounds the number of files too.
const ENTRY_BYTES: u64 = 4096;

/// It does not hold the workspace, so a measurement that outlasts its call does not put off the workspace's deletion.
pub(in super::super) struct Size {
    /// The workspace's outermost folder.
    pub(in super::super) top: PathBuf,
    /// The bytes at the last measurement, and those that the server has written since.
    known: AtomicU64,
}

/// The device and the inode of each file that has been counted. One may have several names, or move meanwhile.
type Counted = HashSet<(u64, u64)>;

impl Size {
    pub(super) fn new(top: PathBuf) -> Self {
        Self { top, known: AtomicU64::new(0) }
    }

    /// The size without a look at the disk. It lags behind while a program runs.
    pub(in super::super) fn known(&self) -> u64 {
        self.known.load(Ordering::Relaxed)
    }

    /// Adds up all that is in the workspace. One whose folders are too deep to be read counts as full.
    pub(in super::super) fn measure(&self) -> u64 {
        let Ok(top) = Dir::open_ambient_dir(&self.top, ambient_authority()) else { return self.known() };
        let (mut size, mut folders, mut counted) = (0_u64, vec![PathBuf::from(".")], Counted::new());
        while let Some(folder) = folders.pop() {
            match size_of_entries(&top, &folder, &mut folders, &mut counted) {
                Ok(bytes) => size = size.saturating_add(bytes),
                Err(error) if error.kind() == ErrorKind::InvalidFilename => size = u64::MAX,
                // A program has just moved or deleted it.
                Err(_) => {}
            }
        }
        self.known.store(size, Ordering::Relaxed);
        size
    }

    /// Whether it is over `limit` with `extra` bytes more. The known size may be too high, so a yes is measured.
    pub(in super::super) fn exceeds(&self, limit: u64, extra: u64) -> bool {
        let is_over = |size: u64| size.saturating_add(extra) > limit;
        is_over(self.known()) && is_over(self.measure())
    }

    /// Counts `bytes` that the server is about to add, or fails if they do not fit in `limit`.
    pub(super) fn reserve(&self, bytes: u64, limit: u64) -> io::Result<()> {
        if self.exceeds(limit, bytes) {
            return Err(io::Error::new(ErrorKind::StorageFull, Exceeded::Disk(limit)));
        }
        self.known.fetch_add(bytes.max(ENTRY_BYTES), Ordering::Relaxed);
        Ok(())
    }
}

/// The size of what is directly in `folder`. The folders among that are added to `folders`.
fn size_of_entries(
    top: &Dir,
    folder: &Path,
    folders: &mut Vec<PathBuf>,
    counted: &mut Counted,
) -> io::Result<u64> {
    let mut size = 0_u64;
    let dir = top.open_dir(folder)?;
    for entry in dir.entries()? {
        let Ok((metadata, name)) = entry.and_then(|entry| Ok((entry.metadata()?, entry.file_name()))) else {
            continue;
        };
        size = size.saturating_add(allocated(&metadata, counted).max(ENTRY_BYTES));
        if metadata.is_dir() {
            // Or a script could hide files in a folder that it has locked.
            let _ = unlock(&dir, &name);
            folders.push(folder.join(name));
        }
    }
    Ok(size)
}

/// A sparse file counts for what it really takes.
#[cfg(unix)]
fn allocated(metadata: &Metadata, counted: &mut Counted) -> u64 {
    use cap_std::fs::MetadataExt;

    if counted.insert((metadata.dev(), metadata.ino())) { metadata.blocks().saturating_mul(512) } else { 0 }
}

#[cfg(not(unix))]
fn allocated(metadata: &Metadata, _: &mut Counted) -> u64 {
    metadata.len()
}
