//! What the two Linux sandboxes share.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
use rustix::io::{FdFlags, fcntl_setfd};

/// What programs need to start. Those that a system lacks are skipped.
pub(super) const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr",
    "/nix/store",
    "/etc",
    // Often a link into `/run`.
    "/etc/resolv.conf",
];

/// Opens a path that had no link in it when the runtime was built. If it has one now, a script has put it there.
pub(super) fn open_real(path: &Path) -> io::Result<OwnedFd> {
    Ok(openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)?)
}

/// Makes the child of `command` call `enter` before its program starts, or fail to start.
///
/// `enter` must only make system calls: it may neither allocate nor lock. The program inherits the standard streams
/// and `passed`, but no descriptor that the host inherited or a C library opened, which would be a way out.
#[expect(unsafe_code, reason = "only `pre_exec` confines a child and not its parent")]
pub(super) fn confine(
    command: &mut Command,
    passed: Vec<OwnedFd>,
    mut enter: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) {
    let before_exec = move || {
        // SAFETY: the call takes no pointers, and closes nothing before `exec`.
        if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } != 0 {
            return Err(io::Error::last_os_error());
        }
        passed.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::empty()))?;
        enter()
    };
    // SAFETY: between `fork` and `exec` this only makes system calls, as do both sandboxes' `enter`.
    unsafe { command.pre_exec(before_exec) };
}
