//! Reads and writes files in a folder where a script may have planted anything. No path or link leads out of it.

use std::io::{self, ErrorKind, Read, Write};

use cap_std::fs::{Dir, File, Metadata, OpenOptions};
#[cfg(unix)]
use cap_std::fs::{OpenOptionsExt, Permissions, PermissionsExt};
use skills_format::path;
use uuid::Uuid;

use crate::Resource;
use crate::workspace::executor::Listing;

const LISTED_ENTRIES: usize = 100_000;

pub(super) struct Folder {
    dir: Dir,
    /// The folder's own path, with which every path that it is given starts.
    prefix: String,
}

impl Folder {
    pub(super) fn new(dir: Dir, prefix: String) -> Self {
        Self { dir, prefix }
    }

    /// If the write fails, as on a full disk, the file stays as it was.
    pub(super) fn write(&self, content: &Resource) -> io::Result<()> {
        let path = self.inside(content.path());
        self.dir.create_dir_all(path::parent(path))?;
        let is_new = self.lacks(content.path());
        let mut file = self.open(path, OpenOptions::new().write(true).create(true))?;
        if is_new {
            fill(&mut file, content).inspect_err(|_| drop(self.dir.remove_file(path)))?;
            if cfg!(unix) && content.is_executable() {
                // It is written whole, so a file system without locks is no reason to fail.
                let _ = self.close_program(file, path);
            }
            return Ok(());
        }
        let permissions = file.metadata()?.permissions();
        drop(file);
        let target = self.dir.canonicalize(path)?;
        let draft = target.with_file_name(format!(".{}", Uuid::new_v4().simple()));
        let replace = || {
            let mut file = self.dir.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
            file.set_permissions(permissions)?;
            fill(&mut file, content)?;
            drop(file);
            self.dir.rename(&draft, &self.dir, target)
        };
        replace().inspect_err(|_| drop(self.dir.remove_file(&draft)))
    }

    /// Deletes a file or an empty folder, if it can.
    pub(super) fn remove(&self, path: &str) {
        let path = self.inside(path);
        let _ = self.dir.remove_file(path).or_else(|_| self.dir.remove_dir(path));
    }

    /// Whether there is nothing at `path`, or no way to it. A shortage of descriptors shows neither.
    pub(super) fn lacks(&self, path: &str) -> bool {
        self.dir.symlink_metadata(self.inside(path)).is_err_and(|error| {
            matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
            )
        })
    }

    pub(super) fn length(&self, path: &str) -> Option<u64> {
        self.regular_file(path).map(|file| file.len())
    }

    pub(super) fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let file = self.open(self.inside(path), OpenOptions::new().read(true))?;
        let length = file.metadata()?.len();
        if length > limit {
            return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {limit} bytes")));
        }
        let mut bytes = Vec::with_capacity(length.try_into().unwrap_or(0));
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A folder below `top` that cannot be read is left out.
    pub(super) fn list(&self, top: &str) -> io::Result<Listing> {
        let (mut files, mut folders, mut seen) = (Listing::new(), vec![top.to_owned()], 0);
        while let Some(folder) = folders.pop() {
            let entries = match self.dir.read_dir(self.inside(&folder)) {
                Err(error) if folder != top => {
                    tracing::warn!(folder, %error, "a folder is left out of a listing");
                    continue;
                }
                entries => entries?,
            };
            for entry in entries {
                let entry = entry?;
                match entry.file_name().to_str().map(|name| path::join(&folder, name)) {
                    Some(path) if entry.file_type().is_ok_and(|kind| kind.is_dir()) => folders.push(path),
                    Some(path) => files.extend(self.regular_file(&path).map(|file| (path, stamp(&file)))),
                    None => tracing::warn!(folder, "a name that is not UTF-8 is left out of a listing"),
                }
                seen += 1;
                if seen > LISTED_ENTRIES {
                    return Err(io::Error::other(format!("it has over {LISTED_ENTRIES} entries")));
                }
            }
        }
        Ok(files)
    }

    /// Closes `file`, and waits until it can be run.
    ///
    /// A child that another thread has just forked has it open for writing too, and until that child starts its own
    /// program, running this one fails with "Text file busy". A lock lasts until the last copy is closed.
    fn close_program(&self, file: File, inside: &str) -> io::Result<()> {
        file.into_std().try_lock()?;
        self.open(inside, OpenOptions::new().read(true))?.into_std().lock_shared()
    }

    fn regular_file(&self, path: &str) -> Option<Metadata> {
        self.dir.metadata(self.inside(path)).ok().filter(Metadata::is_file)
    }

    fn open(&self, inside: &str, options: &mut OpenOptions) -> io::Result<File> {
        if self.dir.is_dir(inside) {
            return Err(ErrorKind::IsADirectory.into());
        }
        // Without this, opening a FIFO would wait for its other end.
        #[cfg(unix)]
        options.custom_flags(libc::O_NONBLOCK);
        let file = self.dir.open_with(inside, options)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
        }
        Ok(file)
    }

    /// Makes a path from the workspace's root relative to this folder.
    fn inside<'a>(&self, path: &'a str) -> &'a str {
        path::below(&self.prefix, path).filter(|rest| !rest.is_empty()).unwrap_or(".")
    }
}

fn fill(file: &mut File, content: &Resource) -> io::Result<()> {
    #[cfg(unix)]
    if content.is_executable() {
        file.set_permissions(Permissions::from_mode(0o755))?;
    }
    file.write_all(content.bytes())
}

fn stamp(file: &Metadata) -> Option<(u64, std::time::SystemTime)> {
    Some((file.len(), file.modified().ok()?.into_std()))
}
