//! Makes sockets in a sandbox's network namespace, so that the sandbox needs no helper program and no way out.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketFlags, SocketType, sockopt};
use rustix::process::{Pid, WaitOptions, waitpid};
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};

/// Enough for a few system calls, and for a signal handler that interrupts them.
const STACK_BYTES: usize = 128 << 10;
const BACKLOG: i32 = 1024;

/// Listens at each of `addresses` in the network namespace of the process `id`.
pub(super) fn listen(id: u32, addresses: &[SocketAddr]) -> io::Result<Vec<TcpListener>> {
    let network = File::open(format!("/proc/{id}/ns/net"))?;
    let owner = owner_of(network.as_fd())?;
    let mut sockets = Vec::with_capacity(addresses.len());
    in_child(&mut || {
        // This fails for the server's own namespaces, so no port can be opened on the host by mistake.
        move_into_link_name_space(owner.as_fd(), Some(LinkNameSpaceType::User))?;
        move_into_link_name_space(network.as_fd(), Some(LinkNameSpaceType::Network))?;
        for address in addresses {
            let family = if address.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
            let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
            sockets.push(net::socket_with(family, SocketType::STREAM, flags, None)?);
        }
        Ok(())
    })?;

    let bind = |(socket, address): (OwnedFd, &SocketAddr)| {
        // The sandbox may not have brought its loopback up yet.
        sockopt::set_ip_freebind(&socket, true)?;
        net::bind(&socket, address)?;
        net::listen(&socket, BACKLOG)?;
        Ok(socket.into())
    };
    sockets.into_iter().zip(addresses).map(bind).collect()
}

/// The user namespace in which a process may join `network`.
#[expect(unsafe_code, reason = "no crate wraps this request")]
fn owner_of(network: BorrowedFd<'_>) -> io::Result<OwnedFd> {
    // SAFETY: the request takes no argument.
    let owner = unsafe { libc::ioctl(network.as_raw_fd(), libc::NS_GET_USERNS) };
    // SAFETY: what it gives is a new descriptor, which nothing else owns.
    if owner < 0 { Err(io::Error::last_os_error()) } else { Ok(unsafe { OwnedFd::from_raw_fd(owner) }) }
}

/// Runs `work` in a child process that shares this one's memory and descriptors, as `posix_spawn` does its own.
///
/// A thread cannot join a user namespace, and a `fork` takes time in step with the server's memory. `work` must
/// only make system calls: it may neither allocate, lock nor panic.
#[expect(unsafe_code, reason = "the standard library starts a child only to run a program")]
fn in_child(work: &mut dyn FnMut() -> Result<(), Errno>) -> io::Result<()> {
    struct Job<'a> {
        work: &'a mut dyn FnMut() -> Result<(), Errno>,
        outcome: Result<(), Errno>,
    }

    extern "C" fn run(job: *mut c_void) -> c_int {
        // SAFETY: it points to the `Job` below, whose thread is suspended until this returns.
        let job = unsafe { &mut *job.cast::<Job<'_>>() };
        job.outcome = (job.work)();
        0
    }

    // The outcome stays as it is if the child is killed.
    let mut job = Job { work, outcome: Err(Errno::INTR) };
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_FILES | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has an aligned stack of its own. With `CLONE_VFORK` this returns only once the child has
    // ended, so the stack and the job outlive it, and nothing else uses them or this thread's local storage.
    let id = unsafe { libc::clone(run, top.cast(), flags, (&raw mut job).cast()) };
    if id < 0 {
        return Err(io::Error::last_os_error());
    }
    // This fails only if the program has children reaped for it.
    let _ = rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(id), WaitOptions::empty()));
    Ok(job.outcome?)
}
