//! Deletes copies of skills that may have read-only folders in them, for the crates that install and vendor skills.

use std::path::Path;
use std::{fs, io};

/// Deletes as much of `folder` as it can, read-only subfolders included.
///
/// # Errors
/// If some of it remains, such as another user's files, or it does not exist.
pub fn remove_all(folder: &Path) -> io::Result<()> {
    let removed = fs::remove_dir_all(folder);
    if removed.is_ok() || !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return removed;
    }
    make_writable(folder);
    for entry in fs::read_dir(folder)?.flatten() {
        let _ = fs::remove_file(entry.path()).or_else(|_| remove_all(&entry.path()));
    }
    // If anything is left, this gives the reason.
    fs::remove_dir_all(folder)
}

/// Gives the user full access to `path` if it is a real folder. A failure shows in the operation that needed it.
pub fn make_writable(path: &Path) {
    if let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_dir) {
        let mut permissions = metadata.permissions();
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            permissions.set_mode(permissions.mode() | 0o700);
        }
        #[cfg(not(unix))]
        #[expect(clippy::permissions_set_readonly_false, reason = "the lint is about Unix")]
        permissions.set_readonly(false);
        let _ = fs::set_permissions(path, permissions);
    }
}
