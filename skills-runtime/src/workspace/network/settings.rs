//! How the server reaches the hosts that scripts are granted.

use std::net::IpAddr;
use std::sync::Arc;
use std::{fmt, io};

use crate::Scripts;

pub(super) type Resolver = Arc<dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync>;

/// How the server reaches [granted hosts](crate::Grant::allow_host). Give it to [`network`](Scripts::network).
///
/// By default it does as other programs do: it asks the system's resolver, trusts the system's certificates or those
/// that `SSL_CERT_FILE` names, and obeys `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`.
#[derive(Clone, Default)]
#[must_use]
pub struct Network {
    pub(super) resolver: Option<Resolver>,
    pub(super) roots: Vec<String>,
    pub(super) upstream: Upstream,
}

#[derive(Clone, Default)]
pub(super) enum Upstream {
    #[default]
    FromEnvironment,
    None,
    #[cfg_attr(not(all(feature = "network", target_os = "linux")), expect(dead_code))]
    Url(String),
}

impl Network {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds a name's addresses with `resolve`, which may block. A private address still has to be granted.
    pub fn resolver(
        mut self,
        resolve: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static,
    ) -> Self {
        self.resolver = Some(Arc::new(resolve));
        self
    }

    /// Also trusts the certificate authorities in `pem`.
    pub fn trust(mut self, pem: impl Into<String>) -> Self {
        self.roots.push(pem.into());
        self
    }

    /// Connects through the `http` or `https` proxy at `url`, or with `None` directly, whatever the environment says.
    pub fn upstream_proxy(mut self, url: Option<&str>) -> Self {
        self.upstream = url.map_or(Upstream::None, |url| Upstream::Url(url.to_owned()));
        self
    }
}

// The upstream proxy's URL may hold a password.
impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}

impl Scripts {
    /// Sets how the server reaches the hosts that skills are granted. It grants none.
    pub fn network(mut self, network: Network) -> Self {
        self.network = network;
        self
    }
}
