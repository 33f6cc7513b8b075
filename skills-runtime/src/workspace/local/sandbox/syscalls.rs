//! The seccomp filters.

use std::collections::BTreeMap;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::Arc;
use std::{env, io};

use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// The part of a socket's type that is not flags.
const SOCKET_TYPE: u64 = 0xf;

/// On x86-64 each call has a second number with this bit, for the x32 ABI.
const X32: u32 = 0x4000_0000;

/// Name resolution asks the kernel for this machine's addresses over netlink.
const INTERNET: [c_int; 3] = [libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];

const ALWAYS_REFUSED: [c_long; 4] = [
    // A ring opens sockets without a system call.
    libc::SYS_io_uring_setup,
    // The user's keyrings are shared with the host.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
];

/// System V and POSIX objects are shared with the host, and outlive the call.
const HOST_OBJECTS: [c_long; 13] = [
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

// These have the same number on every architecture, and are too new for the `libc` crate to name on all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// The `ioctl` requests of `chattr`, which need no right to write: `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR`.
const SET_FLAGS: [c_int; 2] = [0x4008_6602, 0x401c_5820];

/// What the filter does with some calls, whatever their arguments.
type Answer = (u32, &'static [c_long]);

const fn error(code: c_int) -> u32 {
    libc::SECCOMP_RET_ERRNO | code.cast_unsigned()
}

/// It would fill the disk between two measurements. Programs then write instead, as on a file system without it.
const NO_PREALLOCATION: Answer = (error(libc::EOPNOTSUPP), &[libc::SYS_fallocate]);

/// Landlock does not guard a file's mode, times, owner or attributes, and a filter cannot see which file is meant.
const METADATA: &[Answer] = &[
    // The server makes these changes for the program, if the file is one that it may write.
    (libc::SECCOMP_RET_USER_NOTIF, &[libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_utimensat]),
    #[cfg(target_arch = "x86_64")]
    (libc::SECCOMP_RET_USER_NOTIF, &[libc::SYS_chmod]),
    // Libraries use the calls above where these are missing.
    (error(libc::ENOSYS), &[FCHMODAT2, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR]),
    #[cfg(target_arch = "x86_64")]
    (error(libc::ENOSYS), &[libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat]),
    // These succeed and do nothing: a script has one user, and `tar` and `cp -p` stop at an error.
    (error(0), &[libc::SYS_fchown, libc::SYS_fchownat]),
    #[cfg(target_arch = "x86_64")]
    (error(0), &[libc::SYS_chown, libc::SYS_lchown]),
    (error(libc::EOPNOTSUPP), &[libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr]),
    (error(libc::EOPNOTSUPP), &[libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr]),
];

/// Refuses what would reach past Landlock. That includes every socket but a connected pair and, with
/// `allow_network`, those for the internet. The filter must be applied with [`apply_supervised`].
pub(super) fn for_landlock(allow_network: bool) -> Result<Arc<[sock_filter]>, BackendError> {
    let when = |index, test, value| SeccompRule::new(vec![argument(index, test, value)?]);
    let of_type = |kind| when(1, MaskedEq(SOCKET_TYPE), kind);
    let sockets = if allow_network { vec![other_domains(&INTERNET)?] } else { Vec::new() };
    // Interpreters use connected pairs as pipes, but one end of a datagram pair can send to any address.
    let pairs = vec![other_domains(&[libc::AF_UNIX])?, of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?];
    let refused = [
        (libc::SYS_socket, sockets),
        (libc::SYS_socketpair, pairs),
        (libc::SYS_ioctl, vec![when(1, Eq, SET_FLAGS[0])?, when(1, Eq, SET_FLAGS[1])?]),
        // A process may change only its own limits and priority, for which it passes zeros.
        (libc::SYS_prlimit64, vec![when(0, Ne, 0)?]),
        (libc::SYS_setpriority, vec![when(0, Ne, 0)?, when(1, Ne, 0)?]),
    ];
    filter(METADATA, refused.into_iter().chain(HOST_OBJECTS.map(|number| (number, Vec::new()))))
}

/// Refuses the sockets that a network namespace does not contain, such as a virtual machine's to its host.
pub(super) fn for_bubblewrap() -> Result<Arc<[sock_filter]>, BackendError> {
    let contained = [&INTERNET[..], &[libc::AF_UNIX]].concat();
    filter(&[], [(libc::SYS_socket, vec![other_domains(&contained)?])])
}

/// Puts the calling thread under `filter`, without allocating.
pub(super) fn apply(filter: &[sock_filter]) -> io::Result<()> {
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}

/// Like [`apply`], and gives the descriptor on which the calls arrive that the filter leaves to a supervisor.
#[expect(unsafe_code, reason = "`seccompiler` cannot ask for that descriptor")]
pub(super) fn apply_supervised(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let len = filter.len().try_into().map_err(|_| io::ErrorKind::InvalidInput)?;
    let program = libc::sock_fprog { len, filter: filter.as_ptr().cast_mut().cast() };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    // SAFETY: the two crates' `sock_filter` have the kernel's layout, and the kernel only reads the program.
    let result =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) };
    match c_int::try_from(result) {
        // SAFETY: the call has just opened it.
        Ok(listener @ 0..) => Ok(unsafe { OwnedFd::from_raw_fd(listener) }),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Gives the `answers`, and refuses the `refused` calls: always if one has no rules, else if any of its rules matches.
#[allow(clippy::useless_conversion, reason = "a call's number is narrower on 32-bit systems")]
fn filter(
    answers: &[Answer],
    refused: impl IntoIterator<Item = (c_long, Vec<SeccompRule>)>,
) -> Result<Arc<[sock_filter]>, BackendError> {
    let mut rules = BTreeMap::new();
    for (number, when) in refused.into_iter().chain(ALWAYS_REFUSED.map(|number| (number, Vec::new()))) {
        rules.insert(i64::from(number), when);
    }
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?;
    let answers = [answers, &[NO_PREALLOCATION]].concat();
    Ok(answering(&answers).into_iter().chain(BpfProgram::try_from(filter)?).collect())
}

/// The start of a filter, which gives the `answers`. It is written by hand, since `seccompiler` gives all calls one.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "codes and calls' numbers are small"
)]
fn answering(answers: &[Answer]) -> Vec<sock_filter> {
    let step = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let answer_if = |test, number, action| {
        [sock_filter { jf: 1, ..step(libc::BPF_JMP | test, number) }, step(libc::BPF_RET, action)]
    };
    // The call's number is the first word of what a filter is shown.
    let mut program = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0)];
    program.extend(answer_if(libc::BPF_JGE, X32, error(libc::ENOSYS)));
    for &(action, calls) in answers {
        program.extend(calls.iter().flat_map(|&call| answer_if(libc::BPF_JEQ, call as u32, action)));
    }
    program
}

fn other_domains(allowed: &[c_int]) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(allowed.iter().map(|&domain| argument(0, Ne, domain)).collect::<Result<_, _>>()?)
}

fn argument(index: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.cast_unsigned().into())
}
