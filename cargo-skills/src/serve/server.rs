//! The server over a set of skills, and the flags that `serve` shares with a bundle.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, future, io};

use anyhow::{Context, Result, ensure};
use clap::Args;
use skills_mcp::Server;
use skills_runtime::__private::{Environments, synced};
use skills_runtime::{Guardrail, Skill, SkillRuntime, SkillSet, Verdict};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::config::{self, Client};
use super::grants;
use super::http::HttpArgs;
use super::scripts::ScriptArgs;
use crate::output::{self, counted};
use crate::{needs, signals};

#[derive(Debug, Args)]
pub(crate) struct ServerArgs {
    /// Print the settings with which a coding agent starts this server, and serve nothing
    #[arg(long, value_enum, value_name = "CLIENT", conflicts_with_all = ["http", "sync"])]
    config: Option<Client>,

    /// Start in this folder, so that relative paths do not depend on the client's
    #[arg(long, value_name = "DIR")]
    directory: Option<PathBuf>,

    /// How many tokens the catalogue in the instructions may take
    #[arg(long, value_name = "TOKENS", default_value_t = 4000)]
    catalog_budget: usize,

    /// Describe a picture in words, for a model that cannot see
    #[arg(long)]
    no_images: bool,

    /// Offer only the revisions of MCP with sessions, so that everything lasts from call to call
    #[arg(long)]
    require_sessions: bool,

    #[command(flatten)]
    scripts: ScriptArgs,

    #[command(flatten)]
    http: HttpArgs,
}

impl ServerArgs {
    /// Must come before any path is used.
    pub(crate) fn enter_directory(&self) -> Result<()> {
        let Some(folder) = &self.directory else { return Ok(()) };
        env::set_current_dir(folder).with_context(|| format!("cannot start in {}", folder.display()))
    }

    pub(crate) fn bind(&self, set: &SkillSet) -> Result<SkillRuntime> {
        show_warnings();
        let mut builder = SkillRuntime::builder(set)
            .discovery(true)
            .catalog_budget(self.catalog_budget)
            .images(!self.no_images);
        // Installing runs no script, and an image is often built where no sandbox works.
        let scripts = self.scripts.settings()?.filter(|_| !self.scripts.sync);
        // A guardrail is code of the program that the skill was written for. What it would check must not run unchecked.
        for name in set.iter().flat_map(Skill::guardrails).collect::<BTreeSet<_>>() {
            let refusal =
                format!("this server does not have the guardrail `{name}`, so it runs nothing under it");
            if scripts.is_some() {
                output::warning(&refusal);
            }
            builder =
                builder.guardrail(Guardrail::input(name, move |_| future::ready(Verdict::reject(&refusal))));
        }
        if let Some(scripts) = scripts {
            grants::show(set);
            builder = builder.scripts(scripts).workspace_tools(self.scripts.workspace_tools);
        }
        Ok(builder.build()?)
    }

    /// Serves under `name` until the client leaves or a signal comes. With `--config` it only prints the settings, which
    /// by now are known to work.
    pub(crate) fn serve(&self, runtime: SkillRuntime, name: &str) -> Result<()> {
        if self.scripts.sync {
            return install_packages(&runtime.skills());
        }
        if let Some(client) = self.config {
            let set = runtime.skills();
            let secrets = set.iter().flat_map(Skill::granted_secrets).map(|(name, _)| name);
            let variables: BTreeSet<_> = secrets.chain(self.scripts.inherited_variables()).collect();
            return config::print(client, &Vec::from_iter(variables));
        }
        let skills = counted(runtime.skills().len(), "skill");
        let server = Server::new(runtime).identity(name, env!("CARGO_PKG_VERSION"));
        let server = server.file_transfer(self.scripts.takes_uploads());
        let server = if self.require_sessions { server.require_sessions(true) } else { server };
        signals::run_until_stopped(self.listen(server, &skills)).map(drop)
    }

    async fn listen(&self, server: Server, skills: &str) -> Result<()> {
        if let Some(http) = self.http.settings()? {
            let listener = server.bind(http).await?;
            output::status("Serving", &format!("{skills} at {}", listener.url()));
            Ok(listener.serve().await?)
        } else {
            output::status("Serving", &format!("{skills} on stdio"));
            Ok(server.serve_stdio().await?)
        }
    }
}

fn install_packages(set: &SkillSet) -> Result<()> {
    let environments = Environments::in_cache();
    let failed = needs::try_each(set, |skill| {
        synced(skill).map_or(Ok(()), |synced| needs::install(skill.name(), synced, &environments).map(drop))
    });
    ensure!(failed.is_empty(), "the packages of {} could not be installed", output::some_of(&failed));
    Ok(())
}

/// The libraries log what only an operator can mend, such as a full server or a path that the sandbox hides.
fn show_warnings() {
    let ours = Targets::new().with_target("skills_", Level::WARN);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_ansi(false)
        .with_target(false)
        .without_time();
    tracing_subscriber::registry().with(lines.log_internal_errors(false)).with(ours).init();
}
