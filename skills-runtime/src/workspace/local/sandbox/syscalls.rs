//! The seccomp filters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{env, io};

use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{self, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// The part of a socket's type that is not flags.
const SOCKET_TYPE: u64 = 0xf;

/// On x86-64 each call has a second number with this bit, for the x32 ABI.
const X32: i64 = 0x4000_0000;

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

/// Refuses every socket but a connected pair and, with `allow_network`, those for the internet.
pub(super) fn for_landlock(allow_network: bool) -> Result<Arc<[sock_filter]>, BackendError> {
    let of_type = |kind| SeccompRule::new(vec![argument(1, MaskedEq(SOCKET_TYPE), kind)?]);
    let sockets = if allow_network { vec![other_domains(&INTERNET)?] } else { Vec::new() };
    // Interpreters use connected pairs as pipes, but one end of a datagram pair can send to any address.
    let pairs = vec![other_domains(&[libc::AF_UNIX])?, of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?];
    filter([(libc::SYS_socket, sockets), (libc::SYS_socketpair, pairs)])
}

/// Refuses the sockets that a network namespace does not contain, such as a virtual machine's to its host.
pub(super) fn for_bubblewrap() -> Result<Arc<[sock_filter]>, BackendError> {
    let contained = [&INTERNET[..], &[libc::AF_UNIX]].concat();
    filter([(libc::SYS_socket, vec![other_domains(&contained)?])])
}

/// Puts the calling thread under `filter`, without allocating.
pub(super) fn apply(filter: &[sock_filter]) -> io::Result<()> {
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}

/// Refuses the listed calls: always if one has no rules, else if any of its rules matches.
#[allow(clippy::useless_conversion, reason = "a call's number is narrower on 32-bit systems")]
fn filter(
    refused: impl IntoIterator<Item = (c_long, Vec<SeccompRule>)>,
) -> Result<Arc<[sock_filter]>, BackendError> {
    let mut rules = BTreeMap::new();
    for (number, when) in refused.into_iter().chain(ALWAYS_REFUSED.map(|number| (number, Vec::new()))) {
        if cfg!(target_arch = "x86_64") {
            rules.insert(i64::from(number) | X32, Vec::new());
        }
        rules.insert(i64::from(number), when);
    }
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?;
    BpfProgram::try_from(filter).map(Arc::from)
}

fn other_domains(allowed: &[c_int]) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(allowed.iter().map(|&domain| argument(0, Ne, domain)).collect::<Result<_, _>>()?)
}

fn argument(index: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.cast_unsigned().into())
}
