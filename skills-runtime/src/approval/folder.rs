//! A store in a folder, for the processes of one machine.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::ApprovalStore;
use super::record::LEGACY_PREFIX;
use crate::tool::callback::off_thread;

/// An [`ApprovalStore`] that outlasts a restart, and that the processes of one machine can share.
///
/// Each entry is a file, `v1/<call id>/<position>.json`, which is flushed to disk and never changed. The folder is
/// made on first use, for its owner alone. Its file system must have hard links.
#[derive(Debug, Clone)]
pub struct FolderStore {
    calls: PathBuf,
}

impl FolderStore {
    /// A store in `folder`.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { calls: folder.as_ref().join("v1") }
    }

    /// Forgets the calls that have not changed for `age`, and says how many. One that still waits can then only be
    /// denied.
    ///
    /// # Errors
    /// If the folder cannot be read or changed.
    pub async fn prune(&self, age: Duration) -> io::Result<u64> {
        in_folder(self.calls.clone(), move |calls| prune(calls, age)).await
    }

    fn folder_of(&self, id: &str) -> io::Result<PathBuf> {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            return Err(io::Error::new(ErrorKind::InvalidInput, format!("{id:?} is not a call's id")));
        }
        Ok(self.calls.join(id))
    }
}

#[async_trait]
impl ApprovalStore for FolderStore {
    async fn read(&self, id: &str) -> io::Result<Vec<String>> {
        in_folder(self.folder_of(id)?, read).await
    }

    async fn append(&self, id: &str, position: usize, entry: &str) -> io::Result<bool> {
        let entry = entry.to_owned();
        in_folder(self.folder_of(id)?, move |call| append(call, position, &entry)).await
    }
}

/// Does `work` on a blocking thread, and names `folder` in its error.
async fn in_folder<T: Send + 'static>(
    folder: PathBuf,
    work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    off_thread(move || {
        work(&folder)
            .map_err(|error| io::Error::new(error.kind(), format!("`{}`: {error}", folder.display())))
    })
    .await
}

fn file_of(call: &Path, position: usize) -> PathBuf {
    call.join(format!("{position}.json"))
}

fn read(call: &Path) -> io::Result<Vec<String>> {
    let mut entries = Vec::new();
    while let Some(entry) = unless_gone(fs::read_to_string(file_of(call, entries.len())))? {
        entries.push(entry);
    }
    Ok(entries)
}

fn append(call: &Path, position: usize, entry: &str) -> io::Result<bool> {
    match position.checked_sub(1) {
        None => create_folder(call)?,
        Some(previous) if !file_of(call, previous).try_exists()? => return Ok(false),
        Some(_) => {}
    }
    // A link appears with all of its content, and unlike a rename it fails if the name is taken.
    let draft = call.join(format!(".{}", Uuid::new_v4()));
    let linked = write(&draft, entry).and_then(|()| fs::hard_link(&draft, file_of(call, position)));
    let _ = fs::remove_file(&draft);
    match linked {
        Ok(()) => flush_folder(call).map(|()| true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

fn prune(calls: &Path, age: Duration) -> io::Result<u64> {
    let mut pruned = 0;
    for call in unless_gone(fs::read_dir(calls))?.into_iter().flatten() {
        let call = call?;
        let Some(metadata) = unless_gone(call.metadata())? else { continue };
        let is_old = metadata.modified()?.elapsed().is_ok_and(|elapsed| elapsed >= age);
        if !is_old || !metadata.is_dir() || call.file_name().to_string_lossy().starts_with(LEGACY_PREFIX) {
            continue;
        }
        // Renamed first, so that nobody sees a call that has lost its claim and still has its approval.
        let doomed = calls.join(format!(".{}", Uuid::new_v4()));
        if unless_gone(fs::rename(call.path(), &doomed))?.is_some() {
            flush_folder(calls)?;
            unless_gone(fs::remove_dir_all(doomed))?;
            pruned += 1;
        }
    }
    Ok(pruned)
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}

/// Makes a call's folder, and if need be `v1` and the store's own folder.
fn create_folder(call: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(call)?;
    std::path::absolute(call)?.ancestors().skip(1).take(2).try_for_each(flush_folder)
}

/// Makes the names in `folder` durable. Windows cannot open a folder as a file.
fn flush_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
