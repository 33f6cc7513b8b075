//! The `scripts` feature: the tools that work in a session's workspace, and what they share.

mod bash;
mod edit_file;
mod files;
mod read_file;
mod run_skill_script;
mod write_file;

use std::sync::LazyLock;
use std::time::Duration;

use crate::runtime::builtin::{BuiltinTool, Definition, GovernedBy, SessionAccess};
use crate::runtime::{BuildError, Settings};
use crate::tool::callback::supervised;
use crate::workspace::SetupError;
use crate::{Context, Scripts, Session, SkillGovernance, SkillRuntimeBuilder, ToolSpec, Workspace};

pub(super) const TOOLS: &[&dyn BuiltinTool] = &[
    &run_skill_script::RunSkillScript,
    &read_file::ReadFile,
    &write_file::WriteFile,
    &edit_file::EditFile,
    &bash::Bash,
];

/// It has no absolute path, which would differ between sessions and spoil prompt caches.
const PROMPT_NOTE: &str = "You have a private workspace. The user's files are in its folder `uploads`. Put files \
    for the user in its folder `outputs`.";

/// How long a workspace may take to be made and filled. A remote one may first have to boot.
const SETUP_TIMEOUT: Duration = Duration::from_mins(5);

struct WorkspaceTools(bool);

impl SkillRuntimeBuilder {
    /// Offers `run_skill_script`, and gives each session a [`Workspace`].
    ///
    /// A script runs under its skill's governance and guardrails. Under lazy activation this turns
    /// [`discovery`](Self::discovery) on, unless you have set that, since the model must find the scripts.
    pub fn scripts(mut self, scripts: Scripts) -> Self {
        self.settings.extend(scripts);
        self.settings.wants_discovery = true;
        self
    }

    /// Offers `read_file`, `write_file`, `edit_file` and `bash` in the workspace. Takes [`scripts`](Self::scripts).
    ///
    /// `bash` is confined as a script is, but can run or change a skill's files without that skill's guardrails.
    pub fn workspace_tools(mut self, is_on: bool) -> Self {
        self.settings.extend(WorkspaceTools(is_on));
        self
    }
}

impl Session {
    /// The session's private folder, through which to give it the user's files and take its results.
    pub fn workspace(&self) -> &Workspace {
        workspace_in(self.extensions())
    }
}

impl From<SetupError> for BuildError {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::SandboxUnavailable(reason) => Self::SandboxUnavailable(reason),
            SetupError::Invalid(reason) => Self::InvalidScripts(reason),
        }
    }
}

/// Without scripts, a workspace whose every method says that there is none.
fn workspace_in(extensions: &Context) -> &Workspace {
    static ABSENT: LazyLock<Workspace> = LazyLock::new(|| Workspace::new(None, Context::new()));
    extensions.get().unwrap_or(&ABSENT)
}

/// What the definitions of all these tools have in common.
fn definition(spec: ToolSpec, scripts: &Scripts, governed_by: GovernedBy) -> Definition {
    Definition {
        governed_by,
        default_limits: SkillGovernance::new().with_timeout(scripts.timeout),
        max_limits: scripts
            .max_timeout
            .map_or_else(SkillGovernance::new, |limit| SkillGovernance::new().with_timeout(limit)),
        prompt_note: PROMPT_NOTE,
        ..Definition::new(spec)
    }
}

/// The definition of a tool that `workspace_tools` turns on.
fn workspace_tool(spec: ToolSpec, settings: &Settings) -> Result<Option<Definition>, BuildError> {
    if !matches!(settings.extensions.get(), Some(WorkspaceTools(true))) {
        return Ok(None);
    }
    let reason = "`workspace_tools` takes `.scripts(..)`, which says how `bash` is confined";
    let scripts = settings.extensions.get().ok_or_else(|| BuildError::InvalidScripts(reason.to_owned()))?;
    Ok(Some(Definition {
        needs_skill: None,
        is_stateful: true,
        ..definition(spec, scripts, GovernedBy::ListingSkills)
    }))
}

/// Makes the workspace if need be, and writes the skills with these `names` into it.
async fn provide(session: &dyn SessionAccess, names: &[String]) -> Result<(), String> {
    let mut skills = Vec::new();
    for name in names {
        skills.push(session.read(name).await?);
    }
    let workspace = workspace_in(session.extensions());
    match supervised(Some(SETUP_TIMEOUT), || workspace.provide(&skills, |name| session.is_enabled(name)))
        .await
    {
        Ok(provided) => provided.map_err(|error| format!("the workspace cannot be set up: {error}")),
        Err(fault) => Err(format!("the workspace cannot be set up: it {fault}")),
    }
}
