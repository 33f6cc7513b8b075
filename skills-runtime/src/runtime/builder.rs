//! Configures a runtime.

use std::sync::Arc;

use super::builtin::BuiltinTool;
use super::settings::Hook;
use super::{Activation, BuildError, Registry, Settings, SkillRuntime};
use crate::tokens::TokenCounter;
use crate::tool::predicate::Predicate;
use crate::{Context, Guardrail, Skill, SkillSet, Tool};

/// Configures a [`SkillRuntime`].
#[derive(Debug, Clone)]
#[must_use]
pub struct SkillRuntimeBuilder {
    pub(crate) settings: Settings,
    builtins: Vec<&'static dyn BuiltinTool>,
}

impl SkillRuntimeBuilder {
    pub(crate) fn new(skills: &SkillSet, builtins: Vec<&'static dyn BuiltinTool>) -> Self {
        Self { settings: Settings { base: skills.clone(), ..Settings::default() }, builtins }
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

    /// Refuses a call with an unknown argument, and names the nearest real one. By default it is ignored.
    pub fn strict_arguments(mut self, is_on: bool) -> Self {
        self.settings.strict_arguments = is_on;
        self
    }

    /// Makes `load_skill_resource` and `read_file` answer an image file with the
    /// [picture](crate::ToolOutput::images). Off by default, since not every model takes images.
    pub fn images(mut self, is_on: bool) -> Self {
        self.settings.shows_images = is_on;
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

    /// Calls `hook` when a skill becomes active: once for each skill and session, unless it is deactivated.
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
        let settings = self.into_settings()?;
        let registry = Registry::bind(&settings.base, &settings)?;
        SkillRuntime::new(settings, registry)
    }

    pub(super) fn into_settings(mut self) -> Result<Settings, BuildError> {
        for tool in self.builtins {
            let definition = tool.set_up(&mut self.settings)?;
            self.settings.builtins.extend(definition.map(|definition| (tool, definition)));
        }
        Ok(self.settings)
    }
}
