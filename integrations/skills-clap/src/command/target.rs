//! The flags that choose the folders to work in.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use crate::agents::{AGENTS, Agent, Folder, Roots, Scope};

const ALL: &str = "all";
const DETECTED: &str = "detected";

#[derive(Debug, Clone, Args)]
pub(super) struct Target {
    /// The agents to use, separated by commas
    #[arg(id = "skills-agent", long = "agent", value_name = "ID")]
    #[arg(value_delimiter = ',', default_value = DETECTED, value_parser = ids())]
    agent: Vec<String>,
    /// Where the agents' folders are
    #[arg(id = "skills-scope", long = "scope", value_name = "SCOPE", default_value = "project")]
    scope: Scope,
    /// Use this folder of skills, whatever --agent and --scope say
    #[arg(id = "skills-dir", long = "dir", value_name = "DIR")]
    dir: Option<PathBuf>,
}

fn ids() -> PossibleValuesParser {
    PossibleValuesParser::new([DETECTED, ALL].into_iter().chain(AGENTS.map(|agent| agent.id)))
}

impl Target {
    /// A folder that an agent has deprecated, where an earlier release may have installed.
    pub(super) fn deprecated(&self) -> Option<Folder> {
        Roots::find().deprecated(&self.folders().ok()?, self.scope)
    }

    pub(super) fn folders(&self) -> Result<Vec<Folder>, String> {
        if let Some(path) = self.dir.clone() {
            return Ok(vec![Folder { path, agents: Vec::new() }]);
        }
        let roots = Roots::find();
        let is_given = |id: &str| self.agent.iter().any(|given| given == id);
        let is_chosen = |agent: &&Agent| {
            is_given(agent.id) || is_given(ALL) || (is_given(DETECTED) && roots.detects(agent, self.scope))
        };
        match roots.folders(AGENTS.iter().filter(is_chosen), self.scope) {
            Some(folders) if folders.is_empty() => Err(format!(
                "no coding agent was found; give a folder with --dir, or one of these with --agent: {}",
                AGENTS.map(|agent| agent.id).join(", ")
            )),
            Some(folders) => Ok(folders),
            None => {
                let root = if self.scope == Scope::Project { "working" } else { "home" };
                Err(format!("the {root} directory cannot be found; give a folder with --dir"))
            }
        }
    }
}
