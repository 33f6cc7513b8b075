//! Answers a script's connections, and finds out which host each request is for.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt, stream};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{CONNECTION, HOST, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::{self, OnUpgrade};
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use skills_format::host::Host;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio::time;

use super::dial::Connection;
use super::failure::Failure;
use super::forward::Body;
use super::target::Target;
use super::{BUFFER_BYTES, BoxError, CONNECTIONS, Proxy};

/// How long a connection may be without a request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// The first byte that a TLS client sends.
const TLS_HANDSHAKE: u8 = 0x16;

/// What the script takes the other end of a connection for: one of `hosts`, at `port`.
#[derive(Clone)]
pub(super) struct Tunnel {
    pub(super) hosts: Vec<Host>,
    pub(super) port: u16,
}

/// What one connection from the script remembers between its requests.
#[derive(Default)]
struct State {
    kept: Option<Connection>,
    /// Set by a `CONNECT` that was accepted.
    opened: Option<(OnUpgrade, Tunnel)>,
}

impl Proxy {
    /// Serves until it is dropped, and then no connection is left. A listener without a tunnel is the proxy's own.
    pub(super) async fn serve(self: Arc<Self>, listeners: Vec<(TcpListener, Option<Tunnel>)>) {
        let mut incoming = stream::select_all(listeners.iter().map(|(listener, tunnel)| {
            stream::poll_fn(move |context| {
                listener.poll_accept(context).map(|accepted| Some((accepted, tunnel)))
            })
        }));
        let mut connections = JoinSet::new();
        while let Some((accepted, tunnel)) = incoming.next().await {
            let Ok((stream, _)) = accepted else {
                // The server is out of descriptors, and some may soon be closed.
                time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let slot = Arc::clone(&self.slots).acquire_owned().await;
            while connections.try_join_next().is_some() {}
            // A connection that fails is closed, which the script sees.
            connections.spawn(Arc::clone(&self).accept(stream, tunnel.clone()).map(move |_| drop(slot)));
        }
    }

    async fn accept(self: Arc<Self>, stream: TcpStream, tunnel: Option<Tunnel>) -> Result<(), BoxError> {
        stream.set_nodelay(true)?;
        if let Some(tunnel) = tunnel {
            return self.serve_tunnel(stream, &tunnel).await;
        }
        match self.serve_http(stream, None).await?.opened {
            Some((upgrade, tunnel)) => self.serve_tunnel(TokioIo::new(upgrade.await?), &tunnel).await,
            None => Ok(()),
        }
    }

    /// No bytes pass unread, or a granted host could be asked for any other site at its address.
    async fn serve_tunnel(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        tunnel: &Tunnel,
    ) -> Result<(), BoxError> {
        let mut stream = BufReader::new(stream);
        if time::timeout(IDLE_TIMEOUT, stream.fill_buf()).await??.first() != Some(&TLS_HANDSHAKE) {
            return self.serve_http(stream, Some((tunnel, false))).await.map(drop);
        }
        let handshake = self.shared.issuer()?.acceptor(&tunnel.hosts)?.accept(stream);
        let stream = time::timeout(IDLE_TIMEOUT, handshake).await?.inspect_err(|_| {
            self.note("A TLS handshake failed: a program must trust the certificate in `$SSL_CERT_FILE`");
        })?;
        self.serve_http(stream, Some((tunnel, true))).await.map(drop)
    }

    /// `inside` is the tunnel that `stream` is in, if any, and whether it has TLS.
    async fn serve_http(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        inside: Option<(&Tunnel, bool)>,
    ) -> Result<State, BoxError> {
        let state = Mutex::<State>::default();
        let service = service_fn(|request| async {
            let mut state = state.lock().await;
            let answer = self.answer(request, inside, &mut state).await;
            let refusal = |failure: Failure| text(failure.status(), self.note(&failure.to_string()) + "\n");
            let mut response = answer.unwrap_or_else(refusal);
            // Otherwise a client's idle connections could take every slot, while its others wait for one.
            if state.opened.is_none() && self.slots.available_permits() < CONNECTIONS / 2 {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, Infallible>(response)
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(BUFFER_BYTES);
        builder.preserve_header_case(true).title_case_headers(true);
        builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await?;
        Ok(state.into_inner())
    }

    async fn answer(
        &self,
        request: Request<Incoming>,
        inside: Option<(&Tunnel, bool)>,
        state: &mut State,
    ) -> Result<Response<Body>, Failure> {
        if inside.is_none() && request.method() == Method::CONNECT {
            let target = request.uri().authority().and_then(|authority| Target::new(authority, true));
            let target = target.ok_or(Failure::NoHost)?;
            self.check(&target)?;
            state.opened =
                Some((upgrade::on(request), Tunnel { hosts: vec![target.host], port: target.port }));
            return Ok(text(StatusCode::OK, String::new()));
        }
        self.forward(target_of(&request, inside)?, request, &mut state.kept).await
    }
}

/// The one target on which the request's URL, its `Host` and its tunnel agree.
fn target_of(request: &Request<Incoming>, inside: Option<(&Tunnel, bool)>) -> Result<Target, Failure> {
    let is_tls = match (inside, request.uri().scheme_str()) {
        (Some((_, is_tls)), _) => is_tls,
        (None, Some(scheme @ ("http" | "https"))) => scheme == "https",
        (None, _) => return Err(Failure::NoHost),
    };
    let headers =
        request.headers().get_all(HOST).iter().map(|host| Authority::try_from(host.as_bytes()).ok());
    let named = request.uri().authority().cloned().map(Some).into_iter().chain(headers);
    let mut named =
        named.map(|authority| Target::new(&authority?, is_tls)).map(|named| named.ok_or(Failure::NoHost));

    let target = named.next().ok_or(Failure::NoHost)??;
    if inside.is_some_and(|(tunnel, _)| tunnel.port != target.port || !tunnel.hosts.contains(&target.host)) {
        return Err(Failure::OtherHost(target));
    }
    for other in named {
        let other = other?;
        if other != target {
            return Err(Failure::OtherHost(other));
        }
    }
    Ok(target)
}

fn text(status: StatusCode, text: String) -> Response<Body> {
    let mut response = Response::new(Full::from(text).map_err(|never| match never {}).boxed_unsync());
    *response.status_mut() = status;
    response
}
