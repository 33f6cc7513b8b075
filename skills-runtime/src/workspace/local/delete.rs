//! Deletes a workspace, whatever a script has left in it, without holding up the executor.
//!
//! `remove_dir_all` will not do: it stops at a read-only folder, and a deep enough tree overflows its stack.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::{fs, mem};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use tokio::runtime::Handle;
use uuid::Uuid;

use super::permissions::{unlock, unlock_root};

/// How many entries are deleted in place, which takes some milliseconds. A blocking thread deletes the rest.
const ENTRIES_IN_PLACE: u64 = 500;

/// A large file is slow to delete, so it counts as one more entry for each time that it holds this much.
const BYTES_PER_ENTRY: u64 = 256 << 10;

/// Deletes a folder when dropped.
///
/// Tokio drops the blocking tasks that have not started when it shuts down, so the work is done then too.
pub(super) struct Deletion {
    path: PathBuf,
}

impl Deletion {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Deletes a small folder now, and a large one on a blocking thread if there is a runtime.
    pub(super) fn start(mut self) {
        if let Ok(runtime) = Handle::try_current()
            && self.empty(ENTRIES_IN_PLACE).is_err()
        {
            // Under another name it cannot be taken for a workspace that is in use.
            let aside = self.path.with_extension("deleted");
            if fs::rename(&self.path, &aside).is_ok() {
                self.path = aside;
            }
            runtime.spawn_blocking(move || drop(self));
        }
    }

    /// Deletes the folder on this thread.
    pub(super) fn finish(&self) -> io::Result<()> {
        // A program that has just been killed may still have made a file during the first pass.
        let emptied = self.empty(u64::MAX).or_else(|_| self.empty(u64::MAX));
        match fs::remove_dir(&self.path) {
            Err(error) if error.kind() != ErrorKind::NotFound => emptied.and(Err(error)),
            _ => Ok(()),
        }
    }

    /// Fails with `QuotaExceeded` rather than delete more than `budget` entries. It can then be called again.
    fn empty(&self, mut budget: u64) -> io::Result<()> {
        let top = &Dir::open_ambient_dir(&self.path, ambient_authority())?;
        unlock_root(top)?;
        let mut pending = delete_files(top, &mut budget)?;
        let mut outcome = Ok(());
        while let Some(name) = pending.pop() {
            match delete_folder(top, &name, &mut budget) {
                Ok(moved) => pending.extend(moved),
                Err(error) if budget == 0 => return Err(error),
                Err(error) => outcome = Err(error),
            }
        }
        outcome
    }
}

impl Drop for Deletion {
    fn drop(&mut self) {
        if let Err(error) = self.finish() {
            tracing::warn!(%error, workspace = %self.path.display(), "a workspace cannot be deleted");
        }
    }
}

/// Deletes the folder `name` of `top`. Its folders that are not empty move to `top`, under the names returned.
fn delete_folder(top: &Dir, name: &OsString, budget: &mut u64) -> io::Result<Vec<OsString>> {
    unlock(top, name)?;
    let dir = top.open_dir(name)?;
    let mut moved = delete_files(&dir, budget)?;
    moved.retain(|inner| dir.remove_dir(inner).is_err());
    for inner in &mut moved {
        let old = mem::replace(inner, Uuid::new_v4().to_string().into());
        unlock(&dir, &old)?;
        dir.rename(old, top, inner)?;
    }
    drop(dir);
    top.remove_dir(name)?;
    Ok(moved)
}

/// Deletes all that is in `dir` but its folders, and gives their names.
fn delete_files(dir: &Dir, budget: &mut u64) -> io::Result<Vec<OsString>> {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for entry in dir.entries()? {
        let entry = entry?;
        *budget = budget.saturating_sub(1 + entry.metadata().map_or(0, |file| file.len() / BYTES_PER_ENTRY));
        if *budget == 0 {
            return Err(ErrorKind::QuotaExceeded.into());
        }
        if entry.file_type()?.is_dir() { &mut folders } else { &mut files }.push(entry.file_name());
    }
    files.iter().try_for_each(|name| dir.remove_file(name))?;
    Ok(folders)
}
