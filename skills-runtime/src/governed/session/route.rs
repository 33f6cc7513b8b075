//! Who may call what: the tools that are offered now, and where a call leads.

use std::borrow::Cow;

use serde_json::Value;

use super::run::Run;
use super::{Progress, State};
use crate::governed::policy::Policy;
use crate::governed::runtime::{Action, Offer, Settings};
use crate::{Activation, Skill, arguments, wording};

/// Well below what `serde_json` reads, so that a snapshot which holds the arguments can be read too.
const ARGUMENT_DEPTH: usize = 64;

/// A call that may go ahead.
pub(super) struct Route<'a> {
    pub(super) offer: &'a Offer,
    pub(super) policy: Cow<'a, Policy>,
    /// What its failures are counted under.
    pub(super) budget: Cow<'a, str>,
    /// The skills through which it is made.
    pub(super) skills: Vec<usize>,
}

impl State {
    pub(super) fn offered<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = &'a Offer> {
        self.run.roster.offers.iter().filter(|offer| {
            self.is_within_reach(offer, settings)
                && !self.progress.has_spent(offer.spec.name(), &offer.policy)
        })
    }

    /// Finds the tool and translates the arguments, or gives the model's answer. `run` is the current one.
    pub(super) fn route<'a>(
        &self,
        run: &'a Run,
        settings: &Settings,
        tool: &str,
        arguments: &mut Value,
    ) -> Result<Route<'a>, String> {
        let offer = run.roster.offer(tool);
        let Some(offer) = offer.filter(|offer| self.is_within_reach(offer, settings)) else {
            return Err(self.refusal(tool, offer, settings));
        };
        if is_deeper_than(arguments, ARGUMENT_DEPTH) {
            return Err(format!("the arguments are nested more than {ARGUMENT_DEPTH} deep"));
        }
        let map = arguments.as_object_mut().ok_or(arguments::NOT_AN_OBJECT)?;
        if !matches!(offer.action, Action::Function(_)) {
            arguments::translate(map);
        }
        let skills =
            offer.skills.iter().copied().filter(|&skill| self.offers_tools(skill, settings)).collect();
        Ok(Route { offer, policy: Cow::Borrowed(&offer.policy), budget: offer.spec.name().into(), skills })
    }

    fn is_within_reach(&self, offer: &Offer, settings: &Settings) -> bool {
        let any_skill =
            |test: fn(&Skill) -> bool| self.run.shelf(&self.progress.reachable(&self.run)).skills().any(test);
        match offer.action {
            Action::Function(_) => {
                offer.is_own || offer.skills.iter().any(|&skill| self.offers_tools(skill, settings))
            }
            Action::Discovery(_) => any_skill(|_| true),
            Action::Checklist => any_skill(|skill| skill.checklist().next().is_some()),
            #[cfg(feature = "scripts")]
            Action::Script(_) => any_skill(|skill| skill.deferred.is_some() || skill.resources().len() > 0),
            #[cfg(feature = "scripts")]
            Action::Workspace(_) => true,
        }
    }

    fn offers_tools(&self, skill: usize, settings: &Settings) -> bool {
        (self.run.listed[skill] && settings.activation != Activation::OnLoad)
            || (self.run.enabled[skill] && self.progress.is_active(self.run.roster.skill(skill).name()))
    }

    /// The tool of a disabled skill gets the same answer as one that does not exist.
    fn refusal(&self, tool: &str, offer: Option<&Offer>, settings: &Settings) -> String {
        if let Some(&skill) =
            offer.and_then(|offer| offer.skills.iter().find(|&&skill| self.run.listed[skill]))
        {
            return load_first(self.run.roster.skill(skill));
        }
        let as_skill =
            self.run.shelf(&self.run.listed).mistaken_for_tool(tool).filter(|_| settings.has_discovery());
        as_skill.unwrap_or_else(|| {
            wording::unknown("tool", tool, self.offered(settings).map(|offer| offer.spec.name()))
        })
    }
}

impl Progress {
    /// The skills that the model may name: those listed, and hidden ones that the program has activated.
    pub(super) fn reachable(&self, run: &Run) -> Vec<bool> {
        let skills = run.roster.set.iter().zip(&run.listed).zip(&run.enabled);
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

pub(super) fn load_first(skill: &Skill) -> String {
    format!(
        "call `load_skill` with the name {} first, and follow its instructions",
        wording::quoted(skill.name())
    )
}

fn is_deeper_than(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(|item| is_deeper_than(item, depth - 1)),
        Value::Object(map) => depth == 0 || map.values().any(|item| is_deeper_than(item, depth - 1)),
        _ => false,
    }
}
