//! The seccomp filter.

use std::collections::BTreeMap;
use std::env;

use libc::c_int;
use seccompiler::SeccompCmpOp::{self, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// The part of a socket's type that is not flags.
const SOCKET_TYPE: u64 = 0xf;

/// On x86-64 each call has a second number with this bit, for the x32 ABI.
const X32: i64 = 0x4000_0000;

/// Refuses the listed calls: always if one has no rules, else if any of its rules matches.
#[allow(clippy::useless_conversion, reason = "a call's number is narrower on 32-bit systems")]
pub(super) fn filter(allow_network: bool) -> Result<BpfProgram, BackendError> {
    let other_domains = |allowed: &[c_int]| {
        SeccompRule::new(allowed.iter().map(|&domain| argument(0, Ne, domain)).collect::<Result<_, _>>()?)
    };
    let of_type = |kind| SeccompRule::new(vec![argument(1, MaskedEq(SOCKET_TYPE), kind)?]);

    // Name resolution asks the kernel for this machine's addresses over netlink.
    let internet = other_domains(&[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK])?;
    // Interpreters use connected pairs as pipes, but one end of a datagram pair can send to any address.
    let pairs = vec![other_domains(&[libc::AF_UNIX])?, of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?];
    let refused = [
        (libc::SYS_socket, if allow_network { vec![internet] } else { Vec::new() }),
        (libc::SYS_socketpair, pairs),
        // A ring opens sockets without a system call.
        (libc::SYS_io_uring_setup, Vec::new()),
        // The user's keyrings are shared with the host.
        (libc::SYS_add_key, Vec::new()),
        (libc::SYS_keyctl, Vec::new()),
        (libc::SYS_request_key, Vec::new()),
    ];

    let mut rules = BTreeMap::new();
    for (number, when) in refused {
        if cfg!(target_arch = "x86_64") {
            rules.insert(i64::from(number) | X32, Vec::new());
        }
        rules.insert(i64::from(number), when);
    }
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?.try_into()
}

fn argument(index: u8, test: SeccompCmpOp, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.cast_unsigned().into())
}
