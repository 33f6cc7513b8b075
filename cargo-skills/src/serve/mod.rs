//! `cargo skills serve`. Everything that it says goes to stderr, since stdout may carry the protocol.

mod config;
pub(crate) mod grants;
mod http;
mod packages;
mod scripts;
mod server;
mod signals;
mod watch;

use anyhow::Result;
use clap::Args;
use skills_format::{Scope, Severity};

pub(crate) use self::scripts::{ScriptArgs, extension_and_program};
pub(crate) use self::server::ServerArgs;
use crate::tree::TreeArgs;
use crate::{Outcome, output};

/// Serve skills to MCP clients, on stdio or over HTTP
#[derive(Debug, Args)]
pub(crate) struct Serve {
    #[command(flatten)]
    tree: TreeArgs,

    /// Take in changes to the skills while serving
    #[arg(long)]
    watch: bool,

    #[command(flatten)]
    server: ServerArgs,
}

impl Serve {
    pub(crate) fn run(self) -> Result<Outcome> {
        self.server.enter_directory()?;
        let (set, diagnostics) = self.tree.load(Scope::Whole);
        diagnostics.iter().for_each(output::diagnostic);
        // All of the skills or none, as with the macro: nobody may be reading a server's warnings.
        if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
            return Ok(Outcome::Errors);
        }
        let runtime = self.server.bind(&set)?;
        let _watch = self.watch.then(|| watch::start(&self.tree, runtime.clone())).transpose()?;
        self.server.serve(runtime, env!("CARGO_PKG_NAME")).map(|()| Outcome::Success)
    }
}
