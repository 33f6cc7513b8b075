//! Keeps a root server's scripts from changing the modes of the host's devices.
//!
//! bubblewrap mounts the host's own `/dev/null` and the like, which root owns, and has no option that makes a device's
//! mount read-only and leaves it usable. But a mount that is read-only when bubblewrap starts stays so.

use rustix::process::geteuid;

/// Gives the calling process mounts of its own, with `/dev` read-only. It only makes system calls.
///
/// Root in a container may lack the right to, but there the devices are the container's own.
#[expect(unsafe_code, reason = "no safe wrapper has these calls")]
pub(super) fn protect() {
    // SAFETY: the call takes no pointers, and the process has one thread.
    if !geteuid().is_root() || unsafe { libc::unshare(libc::CLONE_NEWNS) } != 0 {
        return;
    }
    let change =
        libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: the path and `change` outlive the call, which only reads them.
    unsafe {
        let size = size_of_val(&change);
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, c"/dev".as_ptr(), 0, &raw const change, size);
    }
}
