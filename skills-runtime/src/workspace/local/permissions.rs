//! Keeps a workspace closed to other users, and open to its owner whatever a script does with `chmod`.

use std::path::Path;
use std::{fs, io};

use cap_std::fs::Dir;
#[cfg(unix)]
use cap_std::fs::{Permissions, PermissionsExt};

#[cfg(unix)]
const OWNER: u32 = 0o700;

/// Makes a folder that only its owner can enter.
#[cfg(unix)]
pub(super) fn create_private(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), OWNER).create(path)
}

/// Gives the owner full access to the folder `name` of `parent`.
#[cfg(unix)]
pub(super) fn unlock(parent: &Dir, name: impl AsRef<Path>) -> io::Result<()> {
    let mode = parent.symlink_metadata(&name)?.permissions().mode();
    if mode & OWNER == OWNER {
        Ok(())
    } else {
        parent.set_permissions(name, Permissions::from_mode(mode | OWNER))
    }
}

/// Gives the owner full access to `dir`. Not even `.` can be looked up in a locked folder, so this uses its descriptor.
#[cfg(unix)]
pub(super) fn unlock_root(dir: &Dir) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    if dir.dir_metadata()?.permissions().mode() & OWNER == OWNER {
        return Ok(());
    }
    let mode = rustix::fs::Mode::RWXU;
    // On Linux the descriptor is an `O_PATH` one, which `fchmod` refuses.
    Ok(rustix::fs::fchmod(dir, mode)
        .or_else(|_| rustix::fs::chmod(format!("/proc/self/fd/{}", dir.as_raw_fd()), mode))?)
}

#[cfg(not(unix))]
pub(super) fn create_private(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

#[cfg(not(unix))]
pub(super) fn unlock(parent: &Dir, name: impl AsRef<Path>) -> io::Result<()> {
    parent.symlink_metadata(name).map(drop)
}

#[cfg(not(unix))]
pub(super) fn unlock_root(dir: &Dir) -> io::Result<()> {
    dir.dir_metadata().map(drop)
}
