//! Adds scripts and the workspace tools to a runtime.

use std::sync::Arc;

use super::{Action, BuildError, Offer, Roster, SkillRuntimeBuilder};
use crate::governed::policy::Policy;
use crate::governed::scripts::{Runner, WorkspaceTool, script};
use crate::{Scripts, SkillGovernance, ToolSpec};

#[derive(Debug, Clone, Default)]
pub(crate) struct ScriptSettings {
    pub(crate) options: Option<Scripts>,
    pub(super) workspace_tools: bool,
    /// Made of `options` when the runtime is built.
    pub(crate) runner: Option<Arc<Runner>>,
}

impl SkillRuntimeBuilder {
    /// Offers `run_skill_script`, and gives each session a [`Workspace`](crate::Workspace).
    ///
    /// A script runs under its skill's governance and guardrails. Under lazy activation this turns
    /// [`discovery`](Self::discovery) on, unless you have set that, since the model must find the scripts.
    pub fn scripts(mut self, scripts: Scripts) -> Self {
        self.settings.scripts.options = Some(scripts);
        self
    }

    /// Offers `read_file`, `write_file`, `edit_file` and `bash` in the workspace. Takes [`scripts`](Self::scripts).
    ///
    /// `bash` is confined as a script is, but can run or change a skill's files without that skill's guardrails.
    pub fn workspace_tools(mut self, is_on: bool) -> Self {
        self.settings.scripts.workspace_tools = is_on;
        self
    }
}

impl ScriptSettings {
    pub(super) fn finish(self) -> Result<Self, BuildError> {
        if self.workspace_tools && self.options.is_none() {
            let reason = "`workspace_tools` takes `.scripts(..)`, which says how `bash` is confined";
            return Err(BuildError::InvalidScripts(reason.to_owned()));
        }
        Ok(Self { runner: self.options.as_ref().map(Runner::new).transpose()?.map(Arc::new), ..self })
    }

    pub(super) fn tools(&self) -> impl Iterator<Item = (ToolSpec, Action)> {
        let script = self.options.as_ref().map(|options| (script::spec(), Action::Script(options.timeout)));
        let tools = WorkspaceTool::ALL.into_iter().filter(|_| self.workspace_tools);
        script.into_iter().chain(tools.map(|tool| (tool.spec(), Action::Workspace(tool))))
    }

    /// Gives a workspace tool the default timeout, unless a skill that lists it has set one.
    pub(super) fn conclude(&self, offer: &mut Offer) {
        if let (Action::Workspace(_), Some(options)) = (&offer.action, &self.options) {
            offer.policy.limits =
                offer.policy.limits.or(SkillGovernance::new().with_timeout(options.timeout));
        }
    }
}

impl Action {
    pub(crate) fn uses_workspace(&self) -> bool {
        matches!(self, Self::Script(_) | Self::Workspace(_))
    }
}

impl Roster {
    /// The policy of `run_skill_script` for the skill at `position`, which has been read.
    pub(crate) fn script_policy(&self, offer: &Offer, position: usize) -> Result<Policy, BuildError> {
        let mut policy = offer.policy.clone();
        // A source may list less of a skill than it has, and the listed one has the guardrails that it inherits.
        for skill in [&self.set.as_slice()[position], self.skill(position)] {
            policy.guard(&self.guardrails.of(skill)?);
            policy.tighten(skill.governance());
        }
        if let Action::Script(timeout) = offer.action {
            policy.limits = policy.limits.or(SkillGovernance::new().with_timeout(timeout));
        }
        Ok(policy)
    }
}
