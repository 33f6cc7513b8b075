//! Where the benchmark reads and writes.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The root of the repository.
pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is inside the repository")
}

/// A path below `target/bench`, which holds all that the benchmark makes.
pub(crate) fn scratch(path: &str) -> PathBuf {
    repository().join("target/bench").join(path)
}

/// Writes a file, and the folders above it.
pub(crate) fn write(file: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    fs::write(file, content)
}

/// Removes a folder, if it is there.
pub(crate) fn clear(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}
