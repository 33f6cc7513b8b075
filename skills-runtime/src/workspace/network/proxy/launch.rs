//! Puts the proxy in a bubblewrap sandbox, which waits with its program until the proxy listens.
//!
//! Most programs find the proxy by its variables. For those that ignore them, the sandbox's `/etc/hosts` leads each
//! granted name to a listener that acts as a tunnel to it.

use std::collections::BTreeMap;
use std::io::{self, PipeReader, PipeWriter};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use serde::Deserialize;
use skills_format::host::{Host, HostPattern};
use tokio::io::AsyncReadExt;
use tokio::net::TcpListener;
use tokio::net::unix::pipe;

use super::server::Tunnel;
use super::target::loopback;
use super::{Proxy, namespace};
use crate::lock::lock;
use crate::tool::callback::off_thread;
use crate::workspace::local::Options;

/// These are on the sandbox's loopback, where a script's own servers are unlikely to want them.
const PROXY: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(127, 77, 0, 1)), 61080);
const GRANTED_NAMES: IpAddr = IpAddr::V4(Ipv4Addr::new(127, 77, 0, 2));

const PROXY_VARIABLES: [&str; 6] =
    ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];

/// A script reaches its own servers directly.
const NO_PROXY: &str = "localhost,127.0.0.1,::1,0.0.0.0";

const CERTIFICATE_FILE: &str = "/session/proxy.pem";
const CERTIFICATE_VARIABLES: [&str; 8] = [
    "SSL_CERT_FILE",
    "AWS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
    "HTTPLIB2_CA_CERTS",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
];

/// The server's ends of the two pipes to bubblewrap.
pub(super) struct Pipes {
    /// Gives the [`Info`].
    info: PipeReader,
    /// Closing it lets the program start.
    block: PipeWriter,
}

#[derive(Deserialize)]
struct Info {
    #[serde(rename = "child-pid")]
    process: u32,
}

/// Awaits `program`, and meanwhile serves it if `proxy` has been [added](Proxy::add_to) to its sandbox.
pub(in crate::workspace) async fn serving<T>(
    proxy: Option<&Arc<Proxy>>,
    program: impl Future<Output = T>,
) -> T {
    let pipes = proxy.and_then(|proxy| lock(&proxy.pipes).take());
    let Some((proxy, pipes)) = proxy.zip(pipes) else { return program.await };
    let serve = async {
        match proxy.listen(pipes).await {
            Ok(listeners) => Arc::clone(proxy).serve(listeners).await,
            Err(error) if proxy.hosts.is_empty() => tracing::debug!(%error, "a script has no proxy"),
            Err(error) => {
                drop(proxy.note(&format!("No host can be reached, since the proxy cannot start: {error}")));
            }
        }
    };
    match select(pin!(program), Box::pin(serve)).await {
        Either::Left((output, _)) => output,
        Either::Right(((), program)) => program.await,
    }
}

impl Proxy {
    /// Adds the proxy to bubblewrap's `options`, which already have their mounts and variables.
    ///
    /// Without `may_write`, bubblewrap cannot make the proxy's files.
    pub(in crate::workspace) fn add_to(&self, options: &mut Options, may_write: bool) -> io::Result<()> {
        let ((info, info_end), (block_end, block)) = (io::pipe()?, io::pipe()?);
        options.pass("--info-fd", info_end.into());
        options.pass("--block-fd", block_end.into());
        if !self.hosts.is_empty() && may_write {
            options.bind_text(&self.shared.issuer().map_err(io::Error::other)?.pem(), CERTIFICATE_FILE)?;
            options.bind_text(&self.hosts_file(), "/etc/hosts")?;
        } else if !self.hosts.is_empty() {
            self.note("HTTPS does not work while the workspace is full");
        }
        let url = format!("http://{PROXY}");
        options.add(self.variables(&url).flat_map(|(name, value)| ["--setenv", name, value]));
        *lock(&self.pipes) = Some(Pipes { info, block });
        Ok(())
    }

    fn variables<'a>(&'a self, url: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let proxy = PROXY_VARIABLES.map(|name| (name, url)).into_iter();
        let exceptions = [("NO_PROXY", NO_PROXY), ("no_proxy", NO_PROXY)];
        let certificate = CERTIFICATE_VARIABLES.map(|name| (name, CERTIFICATE_FILE)).into_iter();
        let for_hosts = certificate.chain([("NODE_USE_ENV_PROXY", "1")]).filter(|_| !self.hosts.is_empty());
        let stand_ins = self.secrets.iter().map(|secret| (&*secret.name, &*secret.stand_in));
        proxy.chain(exceptions).chain(for_hosts).chain(stand_ins)
    }

    fn hosts_file(&self) -> String {
        let is_remote_name = |host: &&Host| matches!(host, Host::Name(_)) && loopback(host).is_none();
        let names = self.hosts.iter().filter_map(HostPattern::single_host).filter(is_remote_name);
        let lines: Vec<_> = names.map(|name| format!("{GRANTED_NAMES} {name}\n")).collect();
        // The system's own entries follow, so that `localhost` and the machine's name resolve as in other calls.
        lines.concat() + &std::fs::read_to_string("/etc/hosts").unwrap_or_default()
    }

    /// Where a program that ignores the proxy's variables looks for each granted host, if that is on the loopback.
    fn tunnels(&self) -> BTreeMap<SocketAddr, Tunnel> {
        let mut tunnels = BTreeMap::new();
        for granted in &self.hosts {
            let Some(host) = granted.single_host() else { continue };
            let Some(address) = loopback(host).or(matches!(host, Host::Name(_)).then_some(GRANTED_NAMES))
            else {
                continue;
            };
            for &port in granted.ports() {
                let tunnel = tunnels.entry(SocketAddr::new(address, port));
                tunnel.or_insert(Tunnel { hosts: Vec::new(), port }).hosts.push(host.clone());
            }
        }
        tunnels
    }

    /// Listens in the sandbox as soon as there is one, and then lets its program start.
    async fn listen(&self, pipes: Pipes) -> io::Result<Vec<(TcpListener, Option<Tunnel>)>> {
        let mut json = Vec::new();
        pipe::Receiver::from_owned_fd(pipes.info.into())?.read_to_end(&mut json).await?;
        let info: Info =
            serde_json::from_slice(&json).map_err(|_| io::Error::other("bubblewrap made no sandbox"))?;

        let tunnels = self.tunnels().into_iter().map(|(address, tunnel)| (address, Some(tunnel)));
        let (addresses, tunnels): (Vec<_>, Vec<_>) = tunnels.chain([(PROXY, None)]).unzip();
        let block = pipes.block;
        let listeners = off_thread(move || {
            let listeners = namespace::listen(info.process, &addresses);
            drop(block);
            listeners
        });
        let listeners = listeners.await?.into_iter().map(TcpListener::from_std);
        listeners.zip(tunnels).map(|(listener, tunnel)| Ok((listener?, tunnel))).collect()
    }
}
