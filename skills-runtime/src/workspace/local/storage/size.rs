//! How much of the disk a workspace takes.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use cap_std::fs::{Dir, Metadata};

use super::Storage;
use crate::workspace::limits::Exceeded;
use crate::workspace::local::permissions::unlock;

/// What even an empty file counts for, so that the limit bounds the number of files too.
const ENTRY_BYTES: u64 = 4096;

impl Storage {
    /// The size without a look at the disk. It lags behind while a program runs.
    pub(in super::super) fn known_size(&self) -> u64 {
        self.size.load(Ordering::Relaxed)
    }

    /// Adds up all that is in the workspace. One whose folders are too deep to be read counts as full.
    pub(in super::super) fn measure(&self) -> u64 {
        let Ok(top) = self.top() else { return self.known_size() };
        let (mut size, mut folders) = (0_u64, vec![PathBuf::from(".")]);
        while let Some(folder) = folders.pop() {
            match size_of_entries(&top, &folder, &mut folders) {
                Ok(bytes) => size = size.saturating_add(bytes),
                Err(error) if error.kind() == ErrorKind::InvalidFilename => size = u64::MAX,
                // A program has just moved or deleted it.
                Err(_) => {}
            }
        }
        self.size.store(size, Ordering::Relaxed);
        size
    }

    /// Counts `bytes` that the server is about to add, or fails if they do not fit.
    pub(super) fn reserve(&self, bytes: u64) -> io::Result<()> {
        let Some(limits) = self.layout.limits else { return Ok(()) };
        let fits = |size: u64| size.saturating_add(bytes) <= limits.disk;
        if !fits(self.known_size()) && !fits(self.measure()) {
            return Err(io::Error::new(ErrorKind::StorageFull, Exceeded::Disk(limits.disk).to_string()));
        }
        self.size.fetch_add(bytes.max(ENTRY_BYTES), Ordering::Relaxed);
        Ok(())
    }
}

/// The size of what is directly in `folder`. The folders among that are added to `folders`.
fn size_of_entries(top: &Dir, folder: &Path, folders: &mut Vec<PathBuf>) -> io::Result<u64> {
    let mut size = 0_u64;
    let dir = top.open_dir(folder)?;
    for entry in dir.entries()? {
        let Ok((metadata, name)) = entry.and_then(|entry| Ok((entry.metadata()?, entry.file_name()))) else {
            continue;
        };
        size = size.saturating_add(allocated(&metadata).max(ENTRY_BYTES));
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
fn allocated(metadata: &Metadata) -> u64 {
    cap_std::fs::MetadataExt::blocks(metadata).saturating_mul(512)
}

#[cfg(not(unix))]
fn allocated(metadata: &Metadata) -> u64 {
    metadata.len()
}
