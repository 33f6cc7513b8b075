//! `cargo skills serve`. Everything that it says goes to stderr, since stdout may carry the protocol.

mod http;
mod skills;

use std::io;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use skills_mcp::Server;
use tokio::signal;

use self::http::HttpArgs;
use crate::Outcome;
use crate::output::{self, counted};
use crate::tree::TreeArgs;

/// Serve skills to MCP clients, on stdio or over HTTP
#[derive(Debug, Args)]
pub(crate) struct Serve {
    #[command(flatten)]
    tree: TreeArgs,

    /// Take in changes to the skills while serving
    #[arg(long)]
    watch: bool,

    /// Let clients run the skills' scripts, in a sandbox with no network (Linux only)
    #[arg(long)]
    scripts: bool,

    #[command(flatten)]
    http: HttpArgs,
}

impl Serve {
    pub(crate) fn run(self) -> Result<Outcome> {
        let Some(set) = skills::load(&self.tree) else { return Ok(Outcome::Errors) };
        let runtime = skills::bind(&set, self.scripts)?;
        let _watch = self.watch.then(|| skills::watch(&self.tree, runtime.clone())).transpose()?;
        let server = Server::new(runtime).identity(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));

        let executor = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ending = executor.block_on(async {
            tokio::select! {
                // The handlers are in place before the first client is.
                biased;
                stopped = stop_signal() => Ok(stopped?),
                ending = self.serve(server, set.len()) => ending,
            }
        });
        // This drops the sessions, and with them their scripts and workspaces. A read of stdin may never end.
        executor.shutdown_timeout(Duration::from_secs(1));
        ending.map(|()| Outcome::Success)
    }

    async fn serve(&self, server: Server, skills: usize) -> Result<()> {
        let announce =
            |place: &str| output::status("Serving", &format!("{} {place}", counted(skills, "skill")));
        if let Some(http) = self.http.settings()? {
            let listener = server.bind(http).await?;
            announce(&format!("at {}", listener.url()));
            Ok(listener.serve().await?)
        } else {
            announce("on stdio");
            Ok(server.serve_stdio().await?)
        }
    }
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    let mut terminate = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        interrupted = signal::ctrl_c() => interrupted,
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<()> {
    signal::ctrl_c().await
}
