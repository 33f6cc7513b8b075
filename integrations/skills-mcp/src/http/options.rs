//! Where the HTTP server listens, and whom it lets in.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use futures_util::future::BoxFuture;
use serde_json::Value;
use skills_runtime::Context;

use super::oauth;

type Authenticate = dyn Fn(HeaderMap) -> BoxFuture<'static, Option<Context>> + Send + Sync;

/// The settings of [`Server::bind`](crate::Server::bind). By default, only this machine can connect.
///
/// ```
/// # use skills_mcp::Http;
/// let http = Http::new().address(([0, 0, 0, 0], 8000)).allow_host("skills.example.com").bearer_token("s3cret");
/// ```
#[derive(Clone)]
#[must_use]
pub struct Http {
    pub(super) address: SocketAddr,
    pub(super) hosts: Vec<String>,
    pub(super) origins: Vec<String>,
    pub(super) token: Option<String>,
    pub(super) authenticate: Option<Arc<Authenticate>>,
    pub(super) credential_headers: Vec<String>,
    pub(super) resource_metadata: Option<Value>,
    allows_anonymous: bool,
    pub(super) max_request_bytes: usize,
    pub(super) max_sessions: usize,
    max_connections: Option<usize>,
    pub(super) header_timeout: Duration,
    pub(super) idle_timeout: Duration,
}

impl Http {
    /// The defaults, at `127.0.0.1:8000`.
    pub fn new() -> Self {
        let loopback = ["localhost", "127.0.0.1", "[::1]"];
        Self {
            address: (Ipv4Addr::LOCALHOST, 8000).into(),
            hosts: loopback.map(str::to_owned).into(),
            origins: loopback.map(|host| format!("http://{host}:*")).into(),
            token: None,
            authenticate: None,
            credential_headers: Vec::new(),
            resource_metadata: None,
            allows_anonymous: false,
            max_request_bytes: 4 << 20,
            max_sessions: 256,
            max_connections: None,
            header_timeout: Duration::from_secs(10),
            idle_timeout: Duration::from_mins(10),
        }
    }

    /// Listens on `address`. With port 0, [`Listener::address`](crate::Listener::address) tells the one chosen.
    ///
    /// Beyond loopback it needs [`bearer_token`](Self::bearer_token), [`authenticate`](Self::authenticate) or
    /// [`allow_anonymous`](Self::allow_anonymous).
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// Accepts a `Host` header, as `skills.example.com` or with a port, besides loopback and the address itself.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Accepts an `Origin` header, as `https://app.example.com:443`, besides `http://` on loopback.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.origins.push(origin.into());
        self
    }

    /// Requires `Authorization: Bearer <token>` on every request. The token is compared in constant time.
    pub fn bearer_token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Asks `authenticate` about every request, after any bearer token has been checked. `None` refuses it.
    ///
    /// A session keeps the context of the request that opened it, and is tied to the [`Caller`](crate::Caller) in
    /// that context. Without one, any header may be what tells clients apart. So the session is tied to all of them,
    /// except those that HTTP, MCP and tracing change from request to request. If a proxy adds another that changes,
    /// give a `Caller` or use [`credential_header`](Self::credential_header).
    pub fn authenticate<F>(self, authenticate: impl Fn(HeaderMap) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Option<Context>> + Send + 'static,
    {
        Self { authenticate: Some(Arc::new(move |headers| Box::pin(authenticate(headers)))), ..self }
    }

    /// Ties each session that has no [`Caller`](crate::Caller) only to `Authorization` and the headers named so.
    ///
    /// Name every header that tells clients apart, or one that learns a session's id can use another's session.
    pub fn credential_header(mut self, name: impl Into<String>) -> Self {
        self.credential_headers.push(name.into());
        self
    }

    /// Publishes the protected-resource metadata of RFC 9728, and points to it in each 401, so that a client can find
    /// where to log in with OAuth. It checks no token: [`authenticate`](Self::authenticate) does.
    ///
    /// ```
    /// # use skills_runtime::serde_json::json;
    /// let http = skills_mcp::Http::new().resource_metadata(json!({
    ///     "resource": "https://skills.example.com/mcp",
    ///     "authorization_servers": ["https://login.example.com"],
    /// }));
    /// ```
    pub fn resource_metadata(self, metadata: Value) -> Self {
        Self { resource_metadata: Some(metadata), ..self }
    }

    /// Serves beyond loopback without credentials, to anyone who can reach the address.
    pub fn allow_anonymous(self, allow: bool) -> Self {
        Self { allows_anonymous: allow, ..self }
    }

    /// Caps a request's body; 4 MiB by default.
    pub fn max_request_bytes(self, bytes: usize) -> Self {
        Self { max_request_bytes: bytes, ..self }
    }

    /// Caps the open sessions; 256 by default. A stateless request counts as one until it is answered.
    ///
    /// At the cap, a new session takes the place of an idle one, the same caller's first. One with linked files that
    /// its client has not fetched gives way last, and only after the [`idle_timeout`](Self::idle_timeout).
    pub fn max_sessions(self, count: usize) -> Self {
        Self { max_sessions: count, ..self }
    }

    /// Caps the open connections; by default two for each session, and 64 more. Further ones wait.
    ///
    /// At the cap, a connection is closed if it has been open for a second without sending its first byte. Keep the
    /// cap well below the process's limit on descriptors.
    pub fn max_connections(self, count: usize) -> Self {
        Self { max_connections: Some(count), ..self }
    }

    /// Closes a connection that takes longer over a request's headers, or is idle that long; 10 seconds by default.
    pub fn header_timeout(self, timeout: Duration) -> Self {
        Self { header_timeout: timeout, ..self }
    }

    /// Closes a session that has had no request and no open stream for `timeout`; 10 minutes by default.
    ///
    /// One with linked files that its client has not fetched gets 100 times as long, and a warning then names them.
    pub fn idle_timeout(self, timeout: Duration) -> Self {
        Self { idle_timeout: timeout, ..self }
    }

    /// Why no server may start with these settings, if none may.
    pub(super) fn flaw(&self) -> Option<String> {
        if self.resource_metadata.as_ref().is_some_and(|metadata| oauth::challenge(metadata).is_none()) {
            return Some("the resource metadata needs the server's public URL as `resource`".to_owned());
        }
        if let Some(token) = &self.token {
            let is_usable = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
            let message = "the bearer token must be one or more visible ASCII characters, with no spaces";
            return (!is_usable).then(|| message.to_owned());
        }
        let is_open = self.authenticate.is_none() && !self.address.ip().to_canonical().is_loopback();
        (is_open && !self.allows_anonymous).then(|| {
            format!(
                "anyone who can reach {} could use this server; require credentials with `Http::bearer_token` or \
                 `Http::authenticate`, or accept that with `Http::allow_anonymous`",
                self.address
            )
        })
    }

    /// A session has one connection for its event stream, and one for its requests.
    pub(super) fn connection_limit(&self) -> usize {
        self.max_connections.unwrap_or(self.max_sessions.saturating_mul(2).saturating_add(64))
    }
}

impl Default for Http {
    fn default() -> Self {
        Self::new()
    }
}

/// Leaves out the bearer token, which is secret.
impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Http")
            .field("address", &self.address)
            .field("hosts", &self.hosts)
            .field("origins", &self.origins)
            .finish_non_exhaustive()
    }
}
