//! What the two Linux sandboxes share.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Resource, Rlimit, setrlimit};

use crate::BuildError;
use crate::workspace::invocation::Caller;
use crate::workspace::layout::{OUTPUTS, UPLOADS};

/// Refuses to open `path` to scripts if the folder of the `workspaces` is in it.
pub(super) fn check_grant(path: &Path, workspaces: &Path) -> Result<(), BuildError> {
    if workspaces.starts_with(path) {
        return Err(refusal(
            path,
            "it holds every session's workspace; put those elsewhere with `workspaces_in`",
        ));
    }
    Ok(())
}

pub(super) fn refusal(path: &Path, reason: &str) -> BuildError {
    BuildError::InvalidScripts(format!("`{}` cannot be opened to scripts: {reason}", path.display()))
}

/// The folders of the workspace that `caller` can change, from its root. `None` if it can change all of it.
///
/// The root itself is closed to an untrusted skill, since `bash` starts there and Python imports from there.
pub(super) fn writable_folders(caller: &Caller) -> Option<[&str; 3]> {
    match caller {
        Caller::Skill { is_trusted: false, folder, .. } => Some([UPLOADS, OUTPUTS, folder]),
        _ => None,
    }
}

/// Opens a path that had no link in it when the runtime was built. If it has one now, a script has put it there.
pub(super) fn open_real(path: &Path) -> io::Result<OwnedFd> {
    Ok(openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)?)
}

/// Makes the child of `command` call `enter` before its program starts, or fail to start.
///
/// `enter` must only make system calls: it may neither allocate nor lock. The program inherits the standard streams
/// and `passed`, but no descriptor that the host inherited or a C library opened, which would be a way out. Unless
/// it `may_write`, it cannot add a byte to any file.
#[expect(unsafe_code, reason = "only `pre_exec` confines a child and not its parent")]
pub(super) fn confine(
    command: &mut Command,
    passed: Vec<OwnedFd>,
    may_write: bool,
    mut enter: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) {
    let before_exec = move || {
        // SAFETY: the call takes no pointers, and closes nothing before `exec`.
        if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } != 0 {
            return Err(io::Error::last_os_error());
        }
        passed.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::empty()))?;
        if !may_write {
            setrlimit(Resource::Fsize, Rlimit { current: Some(0), maximum: Some(0) })?;
        }
        enter()
    };
    // SAFETY: between `fork` and `exec` this only makes system calls, as do both sandboxes' `enter`.
    unsafe { command.pre_exec(before_exec) };
}
