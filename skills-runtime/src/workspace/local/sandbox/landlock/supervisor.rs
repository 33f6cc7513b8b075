//! Changes a file's mode or times for a program, if the file is one that the program may write.
//!
//! Landlock does not guard those calls, so the seccomp filter sends them to a thread of the server. That opens the
//! file, checks where the open file really is, and changes that same file. The program's own call never runs, so
//! nothing that it swaps meanwhile can lead the change elsewhere.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::thread;

use libc::{c_int, c_long, seccomp_notif, seccomp_notif_resp};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, UTIME_NOW, chmod, open, utimensat};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};

/// The bits of a mode that a program may set, which are all but setuid and setgid.
const PERMISSIONS: u32 = 0o1777;

/// The way to a thread that waits for one program's calls. It ends with that program's last process.
pub(super) struct Supervisor(UnixStream);

impl Supervisor {
    /// `writable` are the real paths of the files and folders that the program may change.
    pub(super) fn start(writable: Vec<PathBuf>) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        thread::Builder::new().name("skills-metadata".to_owned()).spawn(move || {
            let listener = receive(&ours);
            drop(ours);
            listener.inspect(|listener| serve(listener, &writable));
        })?;
        Ok(Self(theirs))
    }

    /// Sends the thread the descriptor on which calls arrive, without allocating.
    pub(super) fn hand_over(&self, listener: &OwnedFd) -> io::Result<()> {
        let (mut space, descriptors) =
            ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(&self.0, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
        Ok(())
    }
}

/// `None` if the program did not start.
fn receive(socket: &UnixStream) -> Option<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let receive = || recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC);
    rustix::io::retry_on_intr(receive).ok()?;
    match control.drain().next()? {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    }
}

#[expect(unsafe_code, reason = "seccomp's notifications have no safe wrapper")]
fn serve(listener: &OwnedFd, writable: &[PathBuf]) {
    let fd = listener.as_raw_fd();
    loop {
        let mut waiting = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        // SAFETY: it is given one entry, as it is told.
        if unsafe { libc::poll(&raw mut waiting, 1, -1) } < 0 {
            continue;
        }
        if waiting.revents & libc::POLLIN == 0 {
            return;
        }
        // SAFETY: the struct holds only integers, and the kernel wants them zero.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: that request writes one such struct. It fails if the caller has been killed meanwhile.
        if unsafe { libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } == 0 {
            let failure = Call(call).perform(writable).err();
            let error = failure.map_or(0, |error| -error.raw_os_error().unwrap_or(libc::EINVAL));
            let answer = seccomp_notif_resp { id: call.id, val: 0, error, flags: 0 };
            // SAFETY: that request reads one such struct.
            unsafe { libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
        }
    }
}

/// A system call for which a program's thread is waiting.
struct Call(seccomp_notif);

#[expect(
    clippy::cast_possible_truncation,
    reason = "the kernel too reads only the low half of an `int` argument"
)]
impl Call {
    fn perform(&self, writable: &[PathBuf]) -> io::Result<()> {
        let [first, second, third, fourth, ..] = self.0.data.args;
        let set_mode = |file: io::Result<OwnedFd>, mode: u64| {
            let file = file?;
            Ok(chmod(checked(&file, writable)?, Mode::from_raw_mode(mode as u32 & PERMISSIONS))?)
        };
        match c_long::from(self.0.data.nr) {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => set_mode(self.open(libc::AT_FDCWD, first, 0), second),
            libc::SYS_fchmod => set_mode(self.open(first as c_int, 0, 0), second),
            libc::SYS_fchmodat => set_mode(self.open(first as c_int, second, 0), third),
            libc::SYS_utimensat => {
                let file = self.open(first as c_int, second, fourth as c_int)?;
                Ok(utimensat(CWD, checked(&file, writable)?, &self.times(third)?, AtFlags::empty())?)
            }
            _ => Err(Errno::NOSYS.into()),
        }
    }

    /// Opens the path at `address` from the caller's descriptor `start`, or with no path that descriptor's own file.
    fn open(&self, start: c_int, address: u64, flags: c_int) -> io::Result<OwnedFd> {
        let caller = PathBuf::from(format!("/proc/{}", self.0.pid));
        let mut path =
            caller.join(if start == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{start}") });
        let mut options = OFlags::PATH | OFlags::CLOEXEC;
        if address != 0 {
            let mut buffer = [0; libc::PATH_MAX as usize];
            let length = self.memory()?.read_at(&mut buffer, address)?;
            let named = CStr::from_bytes_until_nul(&buffer[..length]).map_err(|_| Errno::NAMETOOLONG)?;
            if !named.is_empty() {
                let named = Path::new(OsStr::from_bytes(named.to_bytes()));
                // The C library names an open file this way, and here it would mean the server's.
                path = named
                    .strip_prefix("/proc/self")
                    .map_or_else(|_| path.join(named), |own| caller.join(own));
                options.set(OFlags::NOFOLLOW, flags & libc::AT_SYMLINK_NOFOLLOW != 0);
            } else if flags & libc::AT_EMPTY_PATH == 0 {
                return Err(Errno::NOENT.into());
            }
        }
        Ok(open(path, options, Mode::empty())?)
    }

    /// Reads the two `timespec`s at `address`. With none, both times are now.
    fn times(&self, address: u64) -> io::Result<Timestamps> {
        let mut words = [0, UTIME_NOW, 0, UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            self.memory()?.read_exact_at(words.as_flattened_mut(), address)?;
        }
        let time = |at: usize| Timespec {
            tv_sec: i64::from_ne_bytes(words[at]),
            tv_nsec: i64::from_ne_bytes(words[at + 1]),
        };
        Ok(Timestamps { last_access: time(0), last_modification: time(2) })
    }

    fn memory(&self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.0.pid))
    }
}

/// A path that leads to `file` itself while that is open. Fails unless the file lies in one of the `writable` paths.
fn checked(file: &OwnedFd, writable: &[PathBuf]) -> io::Result<String> {
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    let real = fs::read_link(&path)?;
    if writable.iter().any(|folder| real.starts_with(folder)) { Ok(path) } else { Err(Errno::ACCESS.into()) }
}
