//! Streamable HTTP. rmcp speaks the protocol and checks `Host` and `Origin`, behind a gate of ours.

mod accept;
mod gate;
mod identity;
mod oauth;
mod options;
mod refusal;
mod slots;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Router, middleware};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub(crate) use self::gate::Admission;
use self::gate::Gate;
pub use self::options::Http;
use self::slots::SessionSlots;
use crate::Server;
use crate::connection::Connection;

const PATH: &str = "/mcp";

/// A server that has its port, and answers once [`serve`](Self::serve) is awaited.
#[derive(Debug)]
#[must_use]
pub struct Listener {
    server: Arc<Server>,
    /// The settings, with the address that was actually bound.
    http: Http,
    socket: TcpListener,
}

impl Server {
    /// Takes the address of `http`, to serve streamable HTTP at `/mcp`.
    ///
    /// # Errors
    /// If the address cannot be bound, or is beyond loopback with neither credentials nor [`Http::allow_anonymous`].
    /// Also if the bearer token is one that no client could send, the resource metadata has no URL, or one
    /// of the runtime's tools is `upload_file`.
    pub async fn bind(self, http: Http) -> io::Result<Listener> {
        if let Some(flaw) = http.flaw() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, flaw));
        }
        let socket = TcpListener::bind(http.address).await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {}: {error}", http.address))
        })?;
        Ok(Listener { server: self.over_http().finish()?, http: http.address(socket.local_addr()?), socket })
    }
}

impl Listener {
    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.http.address
    }

    /// The URL to give a client.
    pub fn url(&self) -> String {
        format!("http://{}{PATH}", self.address())
    }

    /// Serves clients until the future is dropped, which closes their sessions.
    ///
    /// # Errors
    /// It does not fail at present: a connection that fails is dropped, and the server goes on.
    pub async fn serve(self) -> io::Result<()> {
        let stop = CancellationToken::new();
        let _stop_on_drop = stop.drop_guard_ref();
        let sessions = session_manager();
        let slots = SessionSlots::new(&self.http, Arc::clone(&sessions));
        let gate =
            Arc::new(Gate { http: self.http.clone(), slots, max_values: self.server.max_request_values });
        let service = protocol(self.server, &self.http, sessions, stop.clone());
        let router = Router::new()
            .route_service(PATH, service)
            .route_layer(middleware::from_fn_with_state(Arc::clone(&gate), gate::admit));
        let router = self.http.resource_metadata.iter().fold(router, oauth::publish);
        tokio::join!(accept::serve(self.socket, router, &self.http), gate.slots.expire());
        Ok(())
    }
}

fn session_manager() -> Arc<LocalSessionManager> {
    let mut sessions = LocalSessionManager::default();
    // The slots close idle sessions, since they know which still have files to fetch.
    sessions.session_config.keep_alive = None;
    // rmcp would keep every answer for a minute, to replay, which comes to gigabytes under load.
    sessions.session_config.completed_cache_ttl = Duration::ZERO;
    Arc::new(sessions)
}

fn protocol(
    server: Arc<Server>,
    http: &Http,
    sessions: Arc<LocalSessionManager>,
    stop: CancellationToken,
) -> StreamableHttpService<Connection, LocalSessionManager> {
    let own_address = Some(http.address).filter(|address| !address.ip().is_unspecified());
    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(http.hosts.iter().cloned().chain(own_address.map(|address| address.to_string())))
        .with_allowed_origins(&http.origins)
        .with_max_request_body_bytes(http.max_request_bytes)
        .with_json_response(true)
        .with_cancellation_token(stop);
    let connect = move || Ok(Connection::new(Arc::clone(&server)));
    StreamableHttpService::new(connect, sessions, config)
}
