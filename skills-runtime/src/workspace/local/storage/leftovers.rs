//! Clears away the workspaces of servers that were killed.
//!
//! A server holds a lock in each workspace that is to go with its session, and the kernel releases it however the
//! server ends. Kept workspaces, and whatever else is in the folder, have other names and are never looked at.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::Path;

use crate::workspace::local::delete::Deletion;

pub(super) const PREFIX: &str = "skills-tmp-";

pub(super) const LOCK: &str = "lock";

/// Marks the new and empty workspace at `top` as in use, until the file returned is closed.
pub(super) fn lock_new(top: &Path) -> io::Result<File> {
    let file = File::create(top.join(LOCK))?;
    // On a file system without locks this fails, and so does the attempt of any server that would clear the workspace.
    let _ = file.try_lock();
    Ok(file)
}

/// Deletes the workspaces in `parent` that this user made and no server holds.
pub(in super::super) fn clear(parent: &Path) {
    let is_workspace = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with(PREFIX);
    for entry in fs::read_dir(parent).into_iter().flatten().flatten().filter(is_workspace) {
        if is_abandoned(&entry).unwrap_or(false) {
            Deletion::new(entry.path()).start();
        }
    }
}

fn is_abandoned(entry: &DirEntry) -> io::Result<bool> {
    let (top, metadata) = (entry.path(), entry.metadata()?);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&metadata) != rustix::process::geteuid().as_raw() {
        return Ok(false);
    }
    // One that has nothing else in it may be about to be locked.
    if !metadata.is_dir() || fs::read_dir(&top)?.flatten().all(|inner| inner.file_name() == LOCK) {
        return Ok(false);
    }
    match File::options().write(true).open(top.join(LOCK)) {
        Ok(lock) => Ok(lock.try_lock().is_ok()),
        // Its deletion had begun.
        Err(error) => Ok(error.kind() == io::ErrorKind::NotFound),
    }
}
