//! The `scripts` feature: the tools that work in a session's workspace, and what they share.

mod bash;
mod edit_file;
mod files;
mod prepare;
mod read_file;
mod run_skill_script;
mod sessions;
mod write_file;

use self::sessions::workspace_in;
use crate::runtime::builtin::{BuiltinTool, Definition, GovernedBy};
use crate::runtime::{BuildError, Settings};
use crate::{Scripts, SkillGovernance, SkillRuntimeBuilder, ToolSpec};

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

struct WorkspaceTools(bool);

impl SkillRuntimeBuilder {
    /// Offers `run_skill_script`, and gives each session a [`Workspace`](crate::Workspace).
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
