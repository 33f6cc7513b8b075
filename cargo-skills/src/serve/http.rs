//! The flags for serving over HTTP.

use std::env::{self, VarError};
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Result, bail};
use clap::Args;
use skills_mcp::Http;

/// Not a flag, which other users could read in the list of processes.
const TOKEN_VARIABLE: &str = "SKILLS_MCP_TOKEN";

#[derive(Debug, Args)]
#[command(next_help_heading = "HTTP")]
pub(super) struct HttpArgs {
    /// Serve at /mcp on `HOST:PORT`, or on a port of loopback. `SKILLS_MCP_TOKEN` sets a bearer token
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    http: Option<SocketAddr>,

    /// Accept requests for this host name too
    #[arg(long, value_name = "HOST", requires = "http")]
    allow_host: Vec<String>,

    /// Serve beyond loopback without a token, to anyone who can reach the address
    #[arg(long, requires = "http")]
    allow_anonymous: bool,
}

impl HttpArgs {
    /// `None` for stdio.
    pub(super) fn settings(&self) -> Result<Option<Http>> {
        let Some(address) = self.http else { return Ok(None) };
        let http = Http::new().address(address).allow_anonymous(self.allow_anonymous);
        let mut http = self.allow_host.iter().fold(http, Http::allow_host);
        match env::var(TOKEN_VARIABLE) {
            // This is what a secret that was not found expands to, so it must not mean that no token is needed.
            Ok(token) if token.trim().is_empty() => {
                bail!("{TOKEN_VARIABLE} is empty; set it to a bearer token")
            }
            Ok(token) => http = http.bearer_token(token),
            Err(VarError::NotUnicode(_)) => bail!("{TOKEN_VARIABLE} is not text"),
            Err(VarError::NotPresent)
                if self.allow_anonymous || address.ip().to_canonical().is_loopback() => {}
            Err(VarError::NotPresent) => bail!(
                "anyone who can reach {address} could use this server; set {TOKEN_VARIABLE} to a bearer token, \
                 or accept that with `--allow-anonymous`"
            ),
        }
        Ok(Some(http))
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let on_loopback = text.parse::<u16>().ok().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|| text.to_socket_addrs().ok()?.next())
        .ok_or("write a port, or as in `127.0.0.1:8000`")
}
