//! Which tools are offered now, and under which policy a call runs.

use std::borrow::Cow;

use serde_json::Value;

use super::access::SessionRun;
use super::run::Run;
use super::{Progress, State};
use crate::discovery::arguments::{self, Arguments};
use crate::discovery::load::load_first;
use crate::runtime::builtin::GovernedBy;
use crate::runtime::{Implementation, RegisteredTool, Settings};
use crate::tool::policy::Policy;
use crate::{Activation, SessionError, wording};

/// Well below what `serde_json` reads, so that a snapshot which holds the arguments can be read too.
const ARGUMENT_DEPTH: usize = 64;

/// A call that may go ahead.
pub(super) struct Route<'a> {
    pub(super) tool: &'a RegisteredTool,
    pub(super) policy: Cow<'a, Policy>,
    /// The name under which its failures are counted.
    pub(super) budget: Cow<'a, str>,
    /// The skills through which it is made.
    pub(super) skills: Vec<usize>,
}

impl<'a> SessionRun<'a> {
    /// Finds the tool and its policy, and normalizes the arguments. An error is the answer for the model.
    pub(super) async fn route(self, name: &str, arguments: &mut Value) -> Result<Route<'a>, String> {
        let mut route = self.session.state().route(self.run, self.session.settings(), name)?;
        if is_deeper_than(arguments, ARGUMENT_DEPTH) {
            return Err(format!("the arguments are nested more than {ARGUMENT_DEPTH} deep"));
        }
        let map = arguments.as_object_mut().ok_or(arguments::NOT_AN_OBJECT)?;
        if let Implementation::Builtin(tool, definition) = &route.tool.implementation {
            arguments::translate(map);
            if definition.governed_by == GovernedBy::NamedSkill {
                route = Box::pin(self.route_through_skill(route.tool, Arguments(arguments))).await?;
            }
            tool.normalize(&self, arguments).await?;
        }
        Ok(route)
    }

    /// Puts a call under the governance of the skill that it names.
    async fn route_through_skill(
        self,
        tool: &'a RegisteredTool,
        arguments: Arguments<'_>,
    ) -> Result<Route<'a>, String> {
        let (position, registry) = (self.position_named_in(arguments)?, &self.run.registry);
        if !self.session.state().offers_tools(self.run, position, self.session.settings()) {
            return Err(load_first(registry.skill(position)));
        }
        let skill = registry.read(position).await.map_err(SessionError::for_model)?;
        let policy =
            registry.policy_for(tool, position).map_err(|error| SessionError::from(error).for_model())?;
        let budget = format!("{}/{}", tool.spec.name(), skill.name());
        Ok(Route { tool, policy: Cow::Owned(policy), budget: budget.into(), skills: vec![position] })
    }
}

impl State {
    pub(super) fn offered<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = &'a RegisteredTool> {
        self.run.registry.tools.iter().filter(|tool| {
            self.is_available(&self.run, tool, settings)
                && !self.progress.has_spent(tool.spec.name(), &tool.policy)
        })
    }

    fn route<'a>(&self, run: &'a Run, settings: &Settings, name: &str) -> Result<Route<'a>, String> {
        let Some(tool) = run.registry.tool(name).filter(|tool| self.is_available(run, tool, settings)) else {
            return Err(self.refusal(run, name, settings));
        };
        let skills =
            tool.skills.iter().copied().filter(|&skill| self.offers_tools(run, skill, settings)).collect();
        Ok(Route { tool, policy: Cow::Borrowed(&tool.policy), budget: tool.spec.name().into(), skills })
    }

    fn is_available(&self, run: &Run, tool: &RegisteredTool, settings: &Settings) -> bool {
        match &tool.implementation {
            Implementation::Function { is_own, .. } => {
                *is_own || tool.skills.iter().any(|&skill| self.offers_tools(run, skill, settings))
            }
            Implementation::Builtin(_, definition) => (definition.needs_skill)
                .is_none_or(|test| run.visible(&self.progress.reachable(run)).skills().any(test)),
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
        let as_skill = run.visible(&run.listed).mistaken_for_tool(name).filter(|_| settings.has_discovery());
        as_skill.unwrap_or_else(|| {
            wording::unknown("tool", name, self.offered(settings).map(|tool| tool.spec.name()))
        })
    }
}

impl Progress {
    /// The skills that the model may name: those listed, and hidden ones that the program has activated.
    pub(super) fn reachable(&self, run: &Run) -> Vec<bool> {
        let skills = run.registry.set.iter().zip(&run.listed).zip(&run.enabled);
        skills
            .map(|((skill, &listed), &enabled)| listed || (enabled && self.is_active(skill.name())))
            .collect()
    }

    /// Whether `budget` has had more failures in this run than `policy` allows.
    pub(super) fn has_spent(&self, budget: &str, policy: &Policy) -> bool {
        let retries = policy.limits.max_retries();
        retries.is_some_and(|retries| {
            self.failures.get(budget).is_some_and(|&failures| failures > retries.into())
        })
    }
}

fn is_deeper_than(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(|item| is_deeper_than(item, depth - 1)),
        Value::Object(map) => depth == 0 || map.values().any(|item| is_deeper_than(item, depth - 1)),
        _ => false,
    }
}
