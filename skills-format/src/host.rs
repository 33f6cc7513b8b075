//! The hosts that a grant names, the same in a manifest and in code.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

const USUAL_PORTS: [u16; 2] = [80, 443];

/// A name or an address, in the one spelling by which it is compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Host {
    /// In lower case, and without a final dot.
    Name(String),
    /// An IPv4 address is never in its IPv6 form.
    Address(IpAddr),
}

/// What a grant names: `api.example.com`, `*.example.com` or an address, each with or without a port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HostPattern {
    host: Host,
    /// Whether it means the names below `host`, and not `host` itself.
    is_wildcard: bool,
    /// Without one, it means 80 and 443.
    port: Option<u16>,
}

impl FromStr for Host {
    /// What to write instead.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some(inner) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let address: Ipv6Addr =
                inner.parse().map_err(|_| "write an IPv6 address between the brackets")?;
            return Ok(Self::Address(address.to_canonical()));
        }
        if let Ok(address) = text.parse::<Ipv4Addr>() {
            return Ok(Self::Address(address.into()));
        }
        let name = text.strip_suffix('.').unwrap_or(text);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let is_label = |label: &str| (1..=63).contains(&label.len()) && label.bytes().all(is_plain);
        if !name.is_ascii() {
            Err("write the name in ASCII, with `xn--` for a part that has other letters")
        } else if name.len() > 253 || !name.split('.').all(is_label) {
            Err("write a name such as `api.example.com` or `*.example.com`, or an address")
        } else if name.rsplit('.').next().is_some_and(is_number) {
            // A resolver would read `127.1` and `0x7f000001` as addresses.
            Err("write an address as four numbers from 0 to 255")
        } else {
            Ok(Self::Name(name.to_ascii_lowercase()))
        }
    }
}

fn is_number(label: &str) -> bool {
    match label.strip_prefix("0x").or(label.strip_prefix("0X")) {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => label.bytes().all(|byte| byte.is_ascii_digit()),
    }
}

/// As in a URL, so an IPv6 address has brackets.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Address(IpAddr::V4(address)) => address.fmt(f),
            Self::Address(IpAddr::V6(address)) => write!(f, "[{address}]"),
        }
    }
}

impl HostPattern {
    /// Whether it means `host` at `port`.
    pub fn matches(&self, host: &Host, port: u16) -> bool {
        self.ports().contains(&port) && self.matches_host(host)
    }

    /// Whether it means `host` at some port.
    pub fn matches_host(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (Host::Name(own), Host::Name(name)) if self.is_wildcard => {
                name.strip_suffix(own).is_some_and(|start| start.ends_with('.'))
            }
            (own, host) => own == host,
        }
    }

    /// Whether some host and port are meant by both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let covers = |wide: &Self, narrow: &Self| {
            (wide.is_wildcard, &wide.host) == (narrow.is_wildcard, &narrow.host)
                || ((wide.is_wildcard || !narrow.is_wildcard) && wide.matches_host(&narrow.host))
        };
        self.ports().iter().any(|port| other.ports().contains(port))
            && (covers(self, other) || covers(other, self))
    }

    /// The one host that it means, unless it has a `*`.
    pub fn single_host(&self) -> Option<&Host> {
        (!self.is_wildcard).then_some(&self.host)
    }

    /// The ports that it means.
    pub fn ports(&self) -> &[u16] {
        if self.port.is_some() { self.port.as_slice() } else { &USUAL_PORTS }
    }
}

impl FromStr for HostPattern {
    /// What to write instead.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.contains(['/', '@']) {
            return Err("write the host alone, such as `api.example.com`, and not a URL or a range");
        }
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, _)) if host.contains(':') && !host.starts_with('[') => {
                return Err("put an IPv6 address in brackets, as in `[::1]:8080`");
            }
            Some((host, port)) => {
                let port = port.parse().ok().filter(|&port: &u16| port > 0);
                (host, Some(port.ok_or("write a port from 1 to 65535 after the colon")?))
            }
            None => (text, None),
        };
        let below = host.strip_prefix("*.");
        match below.unwrap_or(host).parse()? {
            Host::Address(_) if below.is_some() => Err("write `*.` only before a name"),
            host => Ok(Self { host, is_wildcard: below.is_some(), port }),
        }
    }
}

/// Whether a secret may be called `name`, which is so if a shell can read it as a variable.
pub fn is_secret_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
