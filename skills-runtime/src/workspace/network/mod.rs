//! The hosts that a skill's scripts may reach, and the secrets that they may send there.
//!
//! A script's network has only a loopback. On it the server listens with a proxy that lasts for one call.

#[cfg(not(all(feature = "network", target_os = "linux")))]
#[path = "no_proxy.rs"]
mod proxy;
#[cfg(all(feature = "network", target_os = "linux"))]
mod proxy;
mod reach;
mod settings;

pub(super) use self::proxy::{Proxies, Proxy, serving};
pub(super) use self::reach::{Reach, SecretSource, check, reach_of, with_manifest_holders};
pub use self::settings::Network;
