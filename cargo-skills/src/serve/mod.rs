//! `cargo skills serve`. Everything that it says goes to stderr, since stdout may carry the protocol.

mod config;
pub(crate) mod grants;
mod http;
mod scripts;
mod server;
mod watch;

use anyhow::Result;
use clap::Args;
use skills_format::Scope;

pub(crate) use self::scripts::{ScriptArgs, extension_and_program};
pub(crate) use self::server::ServerArgs;
use crate::caveats;
use crate::tree::TreeArgs;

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
    pub(crate) fn run(self) -> Result<()> {
        self.server.enter_directory()?;
        let (set, diagnostics) = self.tree.load(Scope::Whole);
        // All of the skills or none, as with the macro: nobody may be reading a server's warnings.
        caveats::refuse_errors(&diagnostics)?;
        let runtime = self.server.bind(&set)?;
        let _watch = self.watch.then(|| watch::start(&self.tree, runtime.clone())).transpose()?;
        self.server.serve(runtime, env!("CARGO_PKG_NAME"))
    }
}
