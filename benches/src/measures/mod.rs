//! The measures, and the figures that each has left.

mod builds;
mod check;
mod download;
mod mcp;
mod packages;
mod programs;
mod reloads;
mod script;
mod search;
mod sessions;
mod vendoring;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::figure::Figure;
use crate::report::Table;
use crate::{places, process};

/// The most that memory may grow and still be called flat.
const FLAT: f64 = 1.1;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Measure {
    /// Debug rebuilds with 1,000 skills
    Rebuild,
    /// Debug rebuilds with 10,000 skills
    RebuildLarge,
    /// A small program's first build
    ColdBuild,
    /// What the library adds to the first build of an agent
    ColdBuildAgent,
    /// From process start to the first skill
    Startup,
    /// The size of a release binary
    Size,
    /// A governed call of an empty tool
    Call,
    /// The memory of idle sessions
    Sessions,
    /// The command that checks a tree
    Check,
    /// The commands that copy skills, with ten times as many
    Vendoring,
    /// Memory over many reloads of a watched folder
    Reloads,
    /// The search index and a query
    Search,
    /// An empty script in the sandbox
    Script,
    /// Memory while a script downloads through the proxy
    Download,
    /// A script in its skill's environment, and `sync --locked` with nothing to do
    Packages,
    /// An MCP server's first answer
    McpStart,
    /// An MCP server's memory under many clients
    McpLoad,
    /// An MCP client's slowest answer while another keeps the server busy
    McpFairness,
}

impl Measure {
    /// Takes the measure in a new process, so that none sees the heap that another left.
    pub(crate) fn take_apart(self) -> Result<()> {
        process::run(Command::new(env::current_exe()?).args(["take", &self.name()])).map(drop)
    }

    /// Takes the measure and stores its figures.
    pub(crate) fn take(self) -> Result<()> {
        let figures = match self {
            Self::Rebuild => builds::rebuild(),
            Self::RebuildLarge => builds::rebuild_large(),
            Self::ColdBuild => builds::cold(),
            Self::ColdBuildAgent => builds::cold_agent(),
            Self::Startup => programs::startup(),
            Self::Size => programs::size(),
            Self::Call => sessions::call(),
            Self::Sessions => sessions::idle(),
            Self::Check => check::measure(),
            Self::Vendoring => vendoring::measure(),
            Self::Reloads => reloads::measure(),
            Self::Search => search::measure(),
            Self::Script => script::measure(),
            Self::Download => download::measure(),
            Self::Packages => packages::measure(),
            Self::McpStart => mcp::first_answer(),
            Self::McpLoad => mcp::load(),
            Self::McpFairness => mcp::fairness::measure(),
        }?;
        Ok(places::write(&self.file(), serde_json::to_string(&figures)?)?)
    }

    pub(crate) fn table(self) -> Table {
        match self {
            Self::Rebuild
            | Self::RebuildLarge
            | Self::ColdBuild
            | Self::ColdBuildAgent
            | Self::Startup
            | Self::Size => Table::Embedding,
            Self::Search => Table::Search,
            _ => Table::Running,
        }
    }

    pub(crate) fn latest(self) -> Result<Vec<Figure>> {
        let json = fs::read(self.file()).with_context(|| format!("`{}` has not been run", self.name()))?;
        Ok(serde_json::from_slice(&json)?)
    }

    fn file(self) -> PathBuf {
        places::scratch(&format!("figures/{}.json", self.name()))
    }

    fn name(self) -> String {
        self.to_possible_value().expect("no measure is skipped").get_name().to_owned()
    }
}
