//! The settings of a runtime.

use std::fmt;
use std::sync::Arc;

use super::{Activation, BuildError, Roster, SkillRuntime};
use crate::discovery::Budget;
use crate::governed::predicate::Predicate;
use crate::tokens::TokenCounter;
use crate::{Context, Guardrail, Skill, SkillSet, Tool, UnknownSkill};

/// Configures a [`SkillRuntime`].
#[derive(Debug, Clone)]
#[must_use]
pub struct SkillRuntimeBuilder {
    pub(super) settings: Settings,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// The set that the builder was given. Its tools and guardrails outlast any replacement.
    pub(crate) base: SkillSet,
    /// Each tool, and whether it is the agent's own.
    pub(crate) tools: Vec<(Tool, bool)>,
    pub(crate) named_guardrails: Vec<Guardrail>,
    pub(crate) guardrails_for_all: Vec<Guardrail>,
    pub(crate) predicates: Vec<(String, Predicate)>,
    pub(crate) hooks: Vec<Hook>,
    pub(crate) activation: Activation,
    /// `None` until the program has chosen.
    pub(crate) discovery: Option<bool>,
    pub(crate) checklist: bool,
    pub(crate) budget: Budget,
    #[cfg(feature = "load")]
    pub(super) origin: Option<super::sourced::Origin>,
    #[cfg(feature = "scripts")]
    pub(crate) scripts: super::scripts::ScriptSettings,
}

impl Settings {
    pub(crate) fn has_discovery(&self) -> bool {
        #[cfg(feature = "scripts")]
        if self.discovery.is_none() && self.activation == Activation::Lazy {
            return self.scripts.options.is_some();
        }
        self.discovery == Some(true) || self.activation == Activation::OnLoad
    }
}

type OnActivated = dyn Fn(&Context, &Skill) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Hook(pub(crate) Arc<OnActivated>);

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hook")
    }
}

impl SkillRuntimeBuilder {
    pub(super) fn new(skills: &SkillSet) -> Self {
        Self { settings: Settings { base: skills.clone(), ..Settings::default() } }
    }

    /// Adds a tool of the agent's own, which is always offered.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.settings.tools.push((tool, true));
        self
    }

    /// Adds a tool that is offered only through an enabled skill that lists it.
    pub fn skill_tool(mut self, tool: Tool) -> Self {
        self.settings.tools.push((tool, false));
        self
    }

    /// Supplies a guardrail for skills to name. One for input and one for output may share a name.
    pub fn guardrail(mut self, guardrail: Guardrail) -> Self {
        self.settings.named_guardrails.push(guardrail);
        self
    }

    /// Runs a guardrail on every call, those of the built-in tools included, before any other.
    pub fn guardrail_for_all(mut self, guardrail: Guardrail) -> Self {
        self.settings.guardrails_for_all.push(guardrail);
        self
    }

    /// Sets when skills reach the model; [`Activation::Lazy`] by default.
    pub fn activation(mut self, activation: Activation) -> Self {
        self.settings.activation = activation;
        self
    }

    /// Adds the tools, instructions and catalogue of [`SkillDiscoveryToolset`](crate::SkillDiscoveryToolset).
    pub fn discovery(mut self, is_on: bool) -> Self {
        self.settings.discovery = Some(is_on);
        self
    }

    /// Shows the model an active skill's checklist, and offers `update_check_list` to tick it.
    pub fn checklist(mut self, is_on: bool) -> Self {
        self.settings.checklist = is_on;
        self
    }

    /// Sets how many tokens the catalogue may take; 4,000 by default.
    pub fn catalog_budget(mut self, tokens: usize) -> Self {
        self.settings.budget.tokens = tokens;
        self
    }

    /// Counts tokens with `count`, not as four bytes each, for the catalogue and for results.
    pub fn token_counter(mut self, count: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        self.settings.budget.counter = TokenCounter::new(count);
        self
    }

    /// Enables a skill only where `predicate` holds. It is asked at the start of each run.
    ///
    /// A disabled skill is in no prompt, listing or suggestion, and cannot be called. A predicate that panics
    /// disables it.
    pub fn enabled(
        mut self,
        skill: impl Into<String>,
        predicate: impl Fn(&Context) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.settings.predicates.push((skill.into(), Predicate::new(predicate)));
        self
    }

    /// [`enabled`](Self::enabled), for a predicate that must wait. One that takes over 10 seconds disables.
    pub fn enabled_async<F>(
        mut self,
        skill: impl Into<String>,
        predicate: impl Fn(Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        self.settings.predicates.push((skill.into(), Predicate::new_async(predicate)));
        self
    }

    /// Calls `hook` when a skill becomes active, once for each skill and session.
    pub fn on_skill_activated(mut self, hook: impl Fn(&Context, &Skill) + Send + Sync + 'static) -> Self {
        self.settings.hooks.push(Hook(Arc::new(hook)));
        self
    }

    /// Binds the skills to their tools and guardrails.
    ///
    /// # Errors
    /// If a guardrail that a skill names is not supplied, `enabled` names no skill, the model could never reach
    /// a skill, a tool cannot be offered, or scripts cannot be run as they are set up.
    pub fn build(self) -> Result<SkillRuntime, BuildError> {
        let roster = Roster::bind(&self.settings.base, &self.settings)?;
        self.finish(roster)
    }

    pub(super) fn finish(self, roster: Roster) -> Result<SkillRuntime, BuildError> {
        // Checked only here: a later set may well lack a skill that the first one had.
        if let Some((name, _)) =
            self.settings.predicates.iter().find(|(name, _)| roster.set.find(name).is_none())
        {
            return Err(BuildError::UnknownSkill(UnknownSkill::new(name, roster.set.names())));
        }
        let settings = self.settings;
        #[cfg(feature = "scripts")]
        let settings = Settings { scripts: settings.scripts.finish()?, ..settings };
        Ok(SkillRuntime::new(settings, roster))
    }
}
