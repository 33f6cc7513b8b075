//! Where a request is going.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

use hyper::http::uri::Authority;
use skills_format::host::Host;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Target {
    pub(super) host: Host,
    pub(super) port: u16,
    pub(super) is_tls: bool,
}

impl Target {
    /// `None` unless `authority` is a valid host, with or without a valid port.
    pub(super) fn new(authority: &Authority, is_tls: bool) -> Option<Self> {
        let port = match authority.as_str().strip_prefix(authority.host())? {
            "" if is_tls => 443,
            "" => 80,
            _ => authority.port_u16()?,
        };
        Some(Self { host: authority.host().parse().ok()?, port, is_tls })
    }

    pub(super) fn scheme(&self) -> &'static str {
        if self.is_tls { "https" } else { "http" }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

/// The loopback address that `host` means whatever a resolver says.
pub(super) fn loopback(host: &Host) -> Option<IpAddr> {
    match host {
        Host::Name(name) => (name == "localhost").then_some(Ipv4Addr::LOCALHOST.into()),
        Host::Address(address) => address.is_loopback().then_some(*address),
    }
}

/// `host` as a certificate names it, which is without the brackets of an IPv6 address.
pub(super) fn certified_name(host: &Host) -> String {
    match host {
        Host::Name(name) => name.clone(),
        Host::Address(address) => address.to_string(),
    }
}
