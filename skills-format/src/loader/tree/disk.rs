//! A tree in the file system.

use std::fs::{self, File, FileType, Metadata};
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::{Entry, FileStart, Kind, Target, Tree};

/// A folder on disk, or a manifest and the folder that it is in.
#[derive(Debug, Clone)]
pub struct DiskTree {
    root: PathBuf,
    label: String,
    manifest: Option<String>,
}

impl DiskTree {
    /// The tree at `path`, which diagnostics show as it is given. A `.toml` file is a manifest.
    pub fn new(path: &Path) -> Self {
        Self::shown_as(path, path)
    }

    /// The tree at `path`, which diagnostics show as `label`.
    pub fn shown_as(path: &Path, label: &Path) -> Self {
        let is_manifest = path.extension().is_some_and(|extension| extension == "toml") && !path.is_dir();
        let manifest = path.file_name().and_then(|name| name.to_str()).filter(|_| is_manifest);
        let (root, label) = match (manifest, path.parent(), label.parent()) {
            // The parent of a bare name is the empty path, which no system call takes.
            (Some(_), Some(folder), Some(label)) if folder.as_os_str().is_empty() => (Path::new("."), label),
            (Some(_), Some(folder), Some(label)) => (folder, label),
            _ => (path, label),
        };
        // Collecting the components drops a trailing or doubled separator.
        let label = label.components().collect::<PathBuf>().to_string_lossy().replace(MAIN_SEPARATOR, "/");
        Self { root: root.to_owned(), label, manifest: manifest.map(str::to_owned) }
    }

    /// The folder that the paths of skills start from.
    pub fn root(&self) -> &Path {
        &self.root
    }
}

impl Tree for DiskTree {
    fn label(&self) -> &str {
        &self.label
    }

    fn manifest(&self) -> Option<&str> {
        self.manifest.as_deref()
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

    // Only Unix has a time of change that no program can set back.
    #[cfg(unix)]
    fn stamp(&self, path: &str) -> Option<super::Stamp> {
        use std::os::unix::fs::MetadataExt;
        use std::time::{Duration, UNIX_EPOCH};

        let metadata = self.root.join(path).metadata().ok()?;
        let nanoseconds =
            |whole: i64, part| whole.wrapping_mul(1_000_000_000).wrapping_add(part).cast_unsigned();
        let written = nanoseconds(metadata.mtime(), metadata.mtime_nsec());
        let changed = nanoseconds(metadata.ctime(), metadata.ctime_nsec());
        // A second change within one tick of the file system's clock would leave the times as they are.
        let tick = Duration::from_millis(if metadata.ctime_nsec() == 0 { 2000 } else { 20 });
        let age = (UNIX_EPOCH + Duration::from_nanos(changed)).elapsed().ok()?;
        let (inode, size, has_mode_bit) = (metadata.ino(), metadata.len(), has_mode_bit(&metadata));
        (age > tick).then_some(super::Stamp { inode, size, written, changed, has_mode_bit })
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
