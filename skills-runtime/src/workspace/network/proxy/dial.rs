//! Connects to a host: to an address that was checked, or through the server's own proxy.

use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{FutureExt, select_ok};
use hyper::body::Incoming;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{HOST, PROXY_AUTHORIZATION};
use hyper::{Request, Response, Uri, upgrade};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use skills_format::host::Host;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio::time;
use tokio_rustls::TlsConnector;

use super::address::is_public;
use super::failure::Failure;
use super::target::{Target, certified_name, loopback};
use super::{BUFFER_BYTES, BoxError};
use crate::tool::callback::off_thread;
use crate::workspace::network::settings::{Network, Resolver, Upstream};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// How long an address is tried alone before the next one is tried too, as RFC 8305 advises.
const HEAD_START: Duration = Duration::from_millis(250);

const NOT_HTTP: &str = "the server's upstream proxy is not an `http` or `https` URL";

trait Io: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

pub(super) struct Dialer {
    resolver: Option<Resolver>,
    upstream: Matcher,
    extra_roots: RootCertStore,
    /// Made on first use, since reading the system's roots takes longer than starting a script.
    tls: OnceCell<TlsConnector>,
}

/// An open connection on which requests for one target are sent.
pub(super) struct Connection {
    pub(super) target: Target,
    sender: SendRequest<Incoming>,
    /// The upstream proxy, if the requests are addressed to it. They are if there is no TLS, and so no tunnel.
    relay: Option<Intercept>,
}

impl Dialer {
    pub(super) fn new(network: &Network) -> Result<Self, String> {
        let mut extra_roots = RootCertStore::empty();
        for pem in &network.roots {
            let certificates = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten();
            if extra_roots.add_parsable_certificates(certificates).0 == 0 {
                return Err("the text given to `Network::trust` has no certificate in PEM".to_owned());
            }
        }
        let upstream = match &network.upstream {
            Upstream::FromEnvironment => Matcher::from_env(),
            Upstream::None => Matcher::builder().build(),
            Upstream::Url(url) => {
                let matcher = Matcher::builder().all(url).build();
                // A matcher takes a URL that it cannot read for no proxy.
                let proxy = matcher.intercept(&Uri::from_static("http://any"));
                proxy.as_ref().and_then(target_of).ok_or(NOT_HTTP)?;
                matcher
            }
        };
        Ok(Self { resolver: network.resolver.clone(), upstream, extra_roots, tls: OnceCell::new() })
    }

    /// Connects to `target`, which is granted. `is_granted` says whether a private address is too.
    pub(super) async fn connect(
        &self,
        target: &Target,
        is_granted: impl Fn(IpAddr) -> bool,
    ) -> Result<Connection, Failure> {
        let mut addresses = self.resolve(&target.host).await;
        if let (Ok(addresses), None) = (&mut addresses, loopback(&target.host)) {
            addresses.retain(|&address| is_public(address) || is_granted(address));
            if addresses.is_empty() {
                return Err(Failure::Private(target.clone()));
            }
        }
        let opened = time::timeout(CONNECT_TIMEOUT, self.open(target, addresses)).await;
        opened.unwrap_or_else(|late| Err(late.into())).map_err(|error| Failure::unreachable(target, &*error))
    }

    async fn open(
        &self,
        target: &Target,
        addresses: io::Result<Vec<IpAddr>>,
    ) -> Result<Connection, BoxError> {
        // To the upstream proxy, a loopback address would mean its own machine.
        let is_local = addresses.as_ref().is_ok_and(|addresses| addresses.iter().any(IpAddr::is_loopback));
        let upstream = self.upstream.intercept(&format!("{}://{target}", target.scheme()).parse()?);
        let (stream, relay) = match upstream.filter(|_| !is_local) {
            None => (tcp(&addresses?, target.port).await?, None),
            // A name that has no address here is left to that proxy, which may be the only one that can resolve it.
            Some(proxy) if target.is_tls => (tunnel(self.reach(&proxy).await?, &proxy, target).await?, None),
            Some(proxy) => (self.reach(&proxy).await?, Some(proxy)),
        };
        let sender = handshake(self.secured(stream, target).await?).await?;
        Ok(Connection { target: target.clone(), sender, relay })
    }

    /// Connects to the upstream proxy. The operator chose it, so its address may be private.
    async fn reach(&self, proxy: &Intercept) -> Result<Box<dyn Io>, BoxError> {
        let target = target_of(proxy).ok_or(NOT_HTTP)?;
        let connecting = async {
            self.secured(tcp(&self.resolve(&target.host).await?, target.port).await?, &target).await
        };
        connecting.await.map_err(|error| format!("the server's upstream proxy failed: {error}").into())
    }

    /// At least one address.
    async fn resolve(&self, host: &Host) -> io::Result<Vec<IpAddr>> {
        let name = match (host, loopback(host)) {
            (Host::Address(address), _) => return Ok(vec![*address]),
            (Host::Name(_), Some(address)) => return Ok(vec![address, Ipv6Addr::LOCALHOST.into()]),
            (Host::Name(name), None) => name.clone(),
        };
        let resolver = self.resolver.clone();
        let addresses = off_thread(move || match resolver {
            Some(resolver) => resolver(&name),
            None => Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect()),
        });
        let addresses: Vec<_> = addresses.await?.iter().map(IpAddr::to_canonical).collect();
        if addresses.is_empty() { Err(io::Error::other("the name has no address")) } else { Ok(addresses) }
    }

    /// `stream`, under TLS if `target` wants that.
    async fn secured(&self, stream: Box<dyn Io>, target: &Target) -> Result<Box<dyn Io>, BoxError> {
        if !target.is_tls {
            return Ok(stream);
        }
        let make = || {
            let roots = self.extra_roots.clone();
            off_thread(move || connector(roots))
        };
        let connector = self.tls.get_or_try_init(make).await?;
        Ok(Box::new(connector.connect(certified_name(&target.host).try_into()?, stream).await?))
    }
}

impl Connection {
    /// Waits until the last answer has been read. `false` if the host has closed the connection.
    pub(super) async fn is_ready(&mut self) -> bool {
        self.sender.ready().await.is_ok()
    }

    pub(super) async fn send(
        &mut self,
        mut request: Request<Incoming>,
    ) -> Result<Response<Incoming>, BoxError> {
        let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
        let origin = if self.relay.is_some() { format!("http://{}", self.target) } else { String::new() };
        // What does not start with a slash would run on from the origin.
        *request.uri_mut() = format!("{origin}/{}", path.strip_prefix('/').unwrap_or(path)).parse()?;
        if let Some(login) = self.relay.as_ref().and_then(Intercept::basic_auth) {
            request.headers_mut().insert(PROXY_AUTHORIZATION, login.clone());
        }
        Ok(self.sender.send_request(request).await?)
    }
}

fn target_of(proxy: &Intercept) -> Option<Target> {
    let scheme = proxy.uri().scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
    Target::new(proxy.uri().authority()?, scheme == "https")
}

async fn tcp(addresses: &[IpAddr], port: u16) -> io::Result<Box<dyn Io>> {
    let attempts = addresses.iter().zip(0..).map(|(&address, turn)| {
        async move {
            if turn > 0 {
                time::sleep(HEAD_START * turn).await;
            }
            TcpStream::connect(SocketAddr::new(address, port)).await
        }
        .boxed()
    });
    let (stream, _) = select_ok(attempts).await?;
    stream.set_nodelay(true)?;
    Ok(Box::new(stream))
}

/// Asks the upstream `proxy`, at the other end of `stream`, for a tunnel to `target`.
async fn tunnel(stream: Box<dyn Io>, proxy: &Intercept, target: &Target) -> Result<Box<dyn Io>, BoxError> {
    let mut request = Request::connect(target.to_string()).header(HOST, target.to_string());
    if let Some(login) = proxy.basic_auth() {
        request = request.header(PROXY_AUTHORIZATION, login);
    }
    let response = handshake(stream).await?.send_request(request.body(String::new())?).await?;
    if !response.status().is_success() {
        return Err(format!("the server's upstream proxy answered {}", response.status()).into());
    }
    Ok(Box::new(TokioIo::new(upgrade::on(response).await?)))
}

async fn handshake<B>(stream: Box<dyn Io>) -> hyper::Result<SendRequest<B>>
where
    B: hyper::body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    let mut builder = http1::Builder::new();
    builder.preserve_header_case(true).title_case_headers(true).max_buf_size(BUFFER_BYTES);
    let (sender, connection) = builder.handshake(TokioIo::new(stream)).await?;
    // The task ends once the sender and the last answer are dropped.
    tokio::spawn(connection.with_upgrades());
    Ok(sender)
}

/// Trusts `roots` and the system's.
fn connector(mut roots: RootCertStore) -> Result<TlsConnector, rustls::Error> {
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(Arc::new(config).into())
}
