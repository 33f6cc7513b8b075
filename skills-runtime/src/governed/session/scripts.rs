//! What a session does for a script or a workspace tool that it does not do for other tools.

use std::borrow::Cow;
use std::time::Duration;

use serde_json::Value;

use super::execute::Attempt;
use super::route::{Route, load_first};
use super::run::Run;
use super::{Session, SessionError};
use crate::arguments::Arguments;
use crate::governed::isolate::isolated;
use crate::governed::runtime::Action;
use crate::governed::scripts::WORKSPACE_NOTE;
use crate::governed::scripts::script::ScriptCall;
use crate::{Activation, Workspace};

/// How long a workspace may take to be made and filled. A remote one may first have to boot.
const SETUP: Duration = Duration::from_mins(5);

impl Session {
    /// The session's private folder, through which to give it the user's files and take its results.
    pub fn workspace(&self) -> &Workspace {
        &self.0.workspace
    }

    /// Puts a call of `run_skill_script` under the governance of the skill that it names.
    pub(super) async fn route_script(
        &self,
        run: &Run,
        route: &mut Route<'_>,
        arguments: &mut Value,
    ) -> Result<(), String> {
        let position = self.named_in(run, Arguments(arguments))?;
        let listed = run.roster.skill(position);
        if self.settings().activation == Activation::OnLoad && !self.state().progress.is_active(listed.name())
        {
            return Err(load_first(listed));
        }
        let skill = run.roster.read(position).await.map_err(SessionError::for_model)?;
        *arguments = ScriptCall::new(skill, Arguments(arguments))?.to_arguments();
        let policy = run.roster.script_policy(route.offer, position);
        route.policy = Cow::Owned(policy.map_err(|error| SessionError::from(error).for_model())?);
        route.budget = Cow::Owned(format!("{}/{}", route.budget, skill.name()));
        route.skills = vec![position];
        Ok(())
    }

    /// Gives a file tool's `path` its one spelling, so that a guardrail which checks it cannot be talked around.
    pub(super) fn respell_path(&self, arguments: &mut Value) {
        if let Some(plain) = arguments["path"].as_str().and_then(|written| self.workspace().resolve(written))
        {
            arguments["path"] = if plain.is_empty() { ".".into() } else { plain.into() };
        }
    }

    /// Readies the workspace for a call, before the call's own time starts.
    pub(super) async fn set_up_workspace(&self, run: &Run, route: &Route<'_>) -> Result<(), String> {
        let mut positions = route.skills.clone();
        if matches!(route.offer.action, Action::Workspace(_)) {
            let state = self.state();
            positions.extend(state.progress.active.iter().filter_map(|active| run.position(&active.skill)));
        }
        let mut skills = Vec::new();
        for position in positions {
            skills.push(run.roster.read(position).await.map_err(SessionError::for_model)?);
        }
        let is_enabled = |name: &str| run.position(name).is_some();
        match isolated(Some(SETUP), || self.workspace().provide(&skills, is_enabled)).await {
            Ok(provided) => provided.map_err(|error| format!("the workspace cannot be set up: {error}")),
            Err(fault) => Err(format!("the workspace cannot be set up: it {fault}")),
        }
    }

    pub(super) async fn use_workspace(
        &self,
        run: &Run,
        route: &Route<'_>,
        arguments: Arguments<'_>,
    ) -> Attempt {
        let timeout = route.policy.limits.timeout().unwrap_or(Duration::MAX);
        if let Action::Workspace(tool) = route.offer.action {
            return tool.call(self.workspace(), arguments, timeout).await;
        }
        let skill = run.roster.skill(self.named_in(run, arguments)?);
        ScriptCall::new(skill, arguments)?.run(self.workspace(), timeout).await
    }

    /// The system prompt's paragraph on the workspace, if the model has a tool that uses it.
    pub(super) fn workspace_note(&self) -> &'static str {
        let is_used = self.state().offered(self.settings()).any(|offer| offer.action.uses_workspace());
        if is_used { WORKSPACE_NOTE } else { "" }
    }
}
