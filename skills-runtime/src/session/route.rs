//! Which tools are offered now, and under which policy a call runs.

use std::borrow::Cow;
use std::sync::Arc;

use super::access::SessionRun;
use super::run::Run;
use super::{Progress, State};
use crate::builtin::{Definition, Kept};
use crate::discovery::arguments::Arguments;
use crate::runtime::{Implementation, RegisteredTool, Settings};
use crate::tool::policy::Policy;
use crate::{Activation, SessionError, Skill, Tool, ToolSpec, wording};

/// What runs for a tool's name in this session.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Function(&'a Tool),
    Builtin(&'a Definition),
}

impl<'a> Target<'a> {
    pub(super) fn spec(self) -> &'a ToolSpec {
        match self {
            Self::Function(tool) => tool.spec(),
            Self::Builtin(definition) => &definition.spec,
        }
    }

    pub(super) fn kept(self) -> Kept {
        match self {
            Self::Function(_) => Kept::Start,
            Self::Builtin(definition) => definition.kept,
        }
    }
}

/// A call that may go ahead.
pub(super) struct Route<'a> {
    pub(super) tool: &'a RegisteredTool,
    pub(super) target: Target<'a>,
    pub(super) policy: Cow<'a, Policy>,
    /// The name under which its failures are counted.
    pub(super) budget: Cow<'a, str>,
    /// The skills through which it is made.
    pub(super) skills: Vec<usize>,
}

impl SessionRun<'_> {
    /// Puts a call under the governance of the skill that it names. An error is the answer for the model.
    pub(super) async fn route_through_skill(
        self,
        route: &mut Route<'_>,
        arguments: Arguments<'_>,
    ) -> Result<(), String> {
        let (position, registry) = (self.position_named_in(arguments)?, &self.run.registry);
        if !self.session.state().offers_tools(self.run, position, self.settings()) {
            return Err(load_first(registry.skill(position)));
        }
        let skill = registry.read(position).await.map_err(SessionError::for_model)?;
        let policy = registry.policy_for(route.tool, position);
        route.policy = Cow::Owned(policy.map_err(|error| SessionError::from(error).for_model())?);
        route.budget = format!("{}/{}", route.tool.name, skill.name()).into();
        route.skills = vec![position];
        Ok(())
    }
}

impl State {
    pub(super) fn offered<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = Target<'a>> {
        let tools = self.run.tools().filter(|tool| !self.progress.has_spent(&tool.name, &tool.policy));
        tools.filter_map(|tool| self.target(&self.run, tool, settings))
    }

    /// Finds the tool `name` among those that are offered. An error is the answer for the model.
    pub(super) fn route<'a>(
        &self,
        run: &'a Run,
        settings: &Settings,
        name: &str,
    ) -> Result<Route<'a>, String> {
        let found = run.tool(name).and_then(|tool| Some((tool, self.target(run, tool, settings)?)));
        let (tool, target) = found.ok_or_else(|| self.refusal(run, name, settings))?;
        let skills =
            tool.skills.iter().copied().filter(|&skill| self.offers_tools(run, skill, settings)).collect();
        Ok(Route {
            tool,
            target,
            policy: Cow::Borrowed(&tool.policy),
            budget: Cow::Borrowed(&tool.name),
            skills,
        })
    }

    /// `None` if the tool is not offered.
    fn target<'a>(&self, run: &Run, tool: &'a RegisteredTool, settings: &Settings) -> Option<Target<'a>> {
        match &tool.implementation {
            Implementation::Function(functions) => {
                let is_in_use = |skill| self.offers_tools(run, skill, settings);
                let is_offered = functions.is_own() || tool.skills.iter().copied().any(is_in_use);
                is_offered.then(|| Target::Function(functions.select(is_in_use, &run.enabled)))
            }
            Implementation::Builtin(definition) => {
                // Unlike `Progress::reachable`, this copies no list, and stops at the first skill that passes.
                let active = || self.progress.active.iter().filter_map(|active| run.position(&active.skill));
                let reachable = || {
                    run.visible(&run.listed)
                        .skills()
                        .chain(active().map(|at| &run.registry.set.as_slice()[at]))
                };
                let has_skill = |test| reachable().any(test);
                definition.needs_skill.is_none_or(has_skill).then_some(Target::Builtin(definition))
            }
        }
    }

    fn offers_tools(&self, run: &Run, skill: usize, settings: &Settings) -> bool {
        (run.listed[skill] && settings.activation != Activation::OnLoad)
            || (run.enabled[skill] && self.progress.is_active(run.registry.skill(skill).name()))
    }

    /// The tool of a disabled skill gets the same answer as one that does not exist.
    fn refusal(&self, run: &Run, name: &str, settings: &Settings) -> String {
        let listing = run.registry.tool(name).into_iter().flat_map(|tool| &tool.skills);
        if let Some(skill) = listing.copied().find(|&skill| run.listed[skill]) {
            return load_first(run.registry.skill(skill));
        }
        let as_skill =
            run.visible(&run.listed).mistaken_for_tool(name).filter(|_| run.registry.has_discovery);
        as_skill.unwrap_or_else(|| {
            wording::unknown("tool", name, self.offered(settings).map(|target| target.spec().name()))
        })
    }
}

impl Progress {
    /// The skills that the model may name: those listed, and hidden ones that the program has activated.
    pub(super) fn reachable(&self, run: &Run) -> Arc<[bool]> {
        let mut reachable = Arc::clone(&run.listed);
        let active = self.active.iter().filter_map(|active| run.position(&active.skill));
        for position in active.filter(|&position| !run.listed[position]) {
            Arc::make_mut(&mut reachable)[position] = true;
        }
        reachable
    }

    /// Whether `budget` has had more failures in this run than `policy` allows.
    pub(super) fn has_spent(&self, budget: &str, policy: &Policy) -> bool {
        let retries = policy.limits.max_retries();
        retries.is_some_and(|retries| {
            self.failures.get(budget).is_some_and(|&failures| failures > retries.into())
        })
    }
}

/// The answer to a model that uses a skill which it must load first.
fn load_first(skill: &Skill) -> String {
    let name = wording::quoted(skill.name());
    format!("call `load_skill` with the name {name} first, and follow its instructions")
}
