//! A process between the server and a program, which leaves none of the program's processes running.
//!
//! It adopts every orphan below it, so `setsid` or a double fork is no way out. It ends them all when the program
//! exits or `SIGTERM` comes, which the kernel sends if the server dies. It is outside the sandbox, so the program
//! cannot trace it or, from Linux 6.12, signal it.
//!
//! All of this runs in a forked copy of the server, and so may neither allocate nor lock.

#![expect(unsafe_code, reason = "forking and waiting for signals have no safe wrappers")]

use std::mem::MaybeUninit;
use std::{io, ptr};

use libc::{c_int, sigset_t};
use rustix::fs::{Mode, OFlags, open};
use rustix::io::{Errno, read};
use rustix::process::{
    Pid, Signal, WaitOptions, getpgid, getpid, getppid, kill_process, kill_process_group,
    set_child_subreaper, set_parent_process_death_signal, setsid, wait,
};

/// What a shell reports of a process that was killed.
const KILLED: c_int = 128 + libc::SIGKILL;

/// Makes the calling child of `server` the keeper, and returns only in a new child of that, which is to be the program.
pub(super) fn split_off(server: Pid) -> io::Result<()> {
    let (mut all, mut earlier) = (MaybeUninit::uninit(), MaybeUninit::zeroed());
    // SAFETY: both sets are written before they are read.
    let (all, earlier) = unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, all.as_ptr(), earlier.as_mut_ptr());
        (all.assume_init(), earlier.assume_init())
    };
    set_child_subreaper(Some(getpid()))?;
    set_parent_process_death_signal(Some(Signal::TERM))?;
    if getppid() != Some(server) {
        return Err(Errno::SRCH.into());
    }
    // SAFETY: the process has one thread, and both copies go on making only system calls.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(program) = Pid::from_raw(child) {
        keep(program, &all);
    }
    // SAFETY: the set is initialised.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &raw const earlier, ptr::null_mut()) };
    // It has no way to the server's terminal, and no process group in common with anything outside.
    setsid()?;
    Ok(())
}

fn keep(program: Pid, signals: &sigset_t) -> ! {
    // SAFETY: nothing that owns one of these descriptors runs again. The server waits for some of them to be closed.
    unsafe { libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0) };
    let code = wait_for(program, signals);
    loop {
        let options = if kill_children() { WaitOptions::empty() } else { WaitOptions::NOHANG };
        if matches!(wait(options), Err(Errno::CHILD)) {
            // SAFETY: it ends the process at once, and runs none of the server's exit handlers.
            unsafe { libc::_exit(code) };
        }
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}

/// Gives the exit code of `program`, or [`KILLED`] as soon as the call is to end.
fn wait_for(program: Pid, signals: &sigset_t) -> c_int {
    // SAFETY: the set is initialised, and the call may be given no place for the signal's details.
    while unsafe { libc::sigwaitinfo(signals, ptr::null_mut()) } != libc::SIGTERM {
        while let Ok(Some((ended, status))) = wait(WaitOptions::NOHANG) {
            if ended == program {
                return status
                    .terminating_signal()
                    .map(|signal| 128 + signal)
                    .or(status.exit_status())
                    .unwrap_or(-1);
            }
        }
    }
    KILLED
}

/// Kills the keeper's children, whose own children then become the keeper's. Tells whether it found any.
fn kill_children() -> bool {
    let mut buffer = [0; 4096];
    let file = open(c"/proc/thread-self/children", OFlags::RDONLY, Mode::empty());
    let length = file.and_then(|file| read(file, &mut buffer)).unwrap_or(0);
    // Each id has a space after it, unless the buffer has cut it short.
    let ids = buffer[..length].split_inclusive(|&byte| byte == b' ').filter_map(|id| id.strip_suffix(b" "));
    for child in ids.filter_map(|id| Pid::from_raw(str::from_utf8(id).ok()?.parse().ok()?)) {
        // A whole group is killed in one step, which a program that keeps forking cannot outrun.
        if let Some(group) = getpgid(Some(child)).ok().filter(|&group| Ok(group) != getpgid(None)) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = kill_process(child, Signal::KILL);
    }
    length > 0
}
