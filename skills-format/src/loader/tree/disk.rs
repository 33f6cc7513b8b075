//! A tree in the file system.

use std::fs::{self, File, FileType, Metadata};
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::{Entry, FileStart, Kind, Target, Tree};

/// A folder on disk.
#[derive(Debug, Clone)]
pub struct DiskTree {
    root: PathBuf,
    label: String,
}

impl DiskTree {
    /// The tree below `root`, which diagnostics show as it is given.
    pub fn new(root: &Path) -> Self {
        Self::shown_as(root, root)
    }

    /// The tree below `root`, which diagnostics show as `label`.
    pub fn shown_as(root: &Path, label: &Path) -> Self {
        // Collecting the components drops a trailing or doubled separator.
        let label: PathBuf = label.components().collect();
        Self { root: root.to_owned(), label: label.to_string_lossy().replace(MAIN_SEPARATOR, "/") }
    }
}

impl Tree for DiskTree {
    fn label(&self) -> &str {
        &self.label
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        fs::read_dir(self.root.join(folder))?
            .map(|entry| {
                let entry = entry?;
                Ok(Entry { name: entry.file_name(), kind: kind(entry.file_type()?) })
            })
            .collect()
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        let file = File::open(self.root.join(file))?;
        let metadata = file.metadata()?;
        let wanted = metadata.len().min(limit);
        let mut bytes = Vec::with_capacity(usize::try_from(wanted).unwrap_or_default());
        file.take(wanted).read_to_end(&mut bytes)?;
        Ok(FileStart { bytes, size: metadata.len(), has_mode_bit: has_mode_bit(&metadata) })
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        // Joining an empty path adds a separator, with which a file is "not a directory".
        let real =
            if path.is_empty() { self.root.canonicalize() } else { self.root.join(path).canonicalize() }?;
        Ok(Target { kind: kind(real.metadata()?.file_type()), real })
    }
}

fn kind(file_type: FileType) -> Kind {
    if file_type.is_file() {
        Kind::File
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_symlink() {
        Kind::Link
    } else {
        Kind::Special
    }
}

#[cfg(unix)]
fn has_mode_bit(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn has_mode_bit(_: &Metadata) -> bool {
    false
}
