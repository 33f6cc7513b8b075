//! Configures a runtime.

use std::sync::Arc;

use super::functions::{Candidate, Supplier};
use super::{Activation, BuildError, Registry, Settings, SkillRuntime};
use crate::tokens::TokenCounter;
use crate::tool::predicate::Predicate;
use crate::{ApprovalStore, Context, Event, Guardrail, Skill, SkillSet, Tool};

/// Configures a [`SkillRuntime`].
#[derive(Debug, Clone)]
#[must_use]
pub struct SkillRuntimeBuilder {
    settings: Settings,
}

impl SkillRuntime {
    /// Starts a runtime for `skills`.
    pub fn builder(skills: &SkillSet) -> SkillRuntimeBuilder {
        SkillRuntimeBuilder { settings: Settings { base: skills.clone(), ..Settings::default() } }
    }
}

impl SkillRuntimeBuilder {
    /// Adds a tool of the agent's own, which is always offered.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.settings.tools.push(Candidate::new(tool, Supplier::Agent));
        self
    }

    /// Adds a tool that is offered only through an enabled skill that lists it.
    ///
    /// Of two functions with one name, a disabled skill's never runs in place of another. Where both are offered, the
    /// first declared runs, under the guardrails of both and the stricter of their limits, and `build` logs a warning.
    pub fn skill_tool(mut self, tool: Tool) -> Self {
        self.settings.tools.push(Candidate::new(tool, Supplier::Builder));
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

    /// Whether to add the tools, instructions and catalogue of [`SkillDiscoveryToolset`](crate::SkillDiscoveryToolset).
    ///
    /// By default they are added if the model could not otherwise reach some skill, or some file of one.
    pub fn discovery(mut self, is_on: bool) -> Self {
        self.settings.discovery = Some(is_on);
        self
    }

    /// Offers `unload_skill`, with which the model [deactivates](crate::Session::deactivate) a skill.
    pub fn unloading(mut self, is_on: bool) -> Self {
        self.settings.unloading = is_on;
        self
    }

    /// Whether to show the model an active skill's checklist, and offer `update_check_list` to tick it. By default
    /// that is done if a skill has one.
    pub fn checklist(mut self, is_on: bool) -> Self {
        self.settings.checklist = Some(is_on);
        self
    }

    /// Offers `run_skill_script`, and gives each session a [`Workspace`](crate::Workspace).
    ///
    /// A script runs under its skill's governance and guardrails.
    #[cfg(feature = "scripts")]
    pub fn scripts(mut self, scripts: crate::Scripts) -> Self {
        self.settings.scripts = Some(scripts);
        self
    }

    /// Offers `read_file`, `write_file`, `edit_file` and `bash` in the workspace. Needs [`scripts`](Self::scripts).
    ///
    /// `bash` is confined as a script is, but can run or change a skill's files without that skill's guardrails.
    #[cfg(feature = "scripts")]
    pub fn workspace_tools(mut self, is_on: bool) -> Self {
        self.settings.workspace_tools = is_on;
        self
    }

    /// Whether a call with an unknown argument, at any depth, is malformed. It is by default, since a misspelt
    /// optional argument would otherwise be shown to an approver and then ignored by the tool.
    ///
    /// When off, a Rust function's unknown arguments are dropped before any guardrail runs.
    pub fn strict_arguments(mut self, is_on: bool) -> Self {
        self.settings.ignores_unknown_arguments = !is_on;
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

    /// Enables a skill only where `predicate` holds. It is asked when a session starts or resumes, and at the start of
    /// each run. All of a skill's predicates must hold.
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

    /// [`enabled`](Self::enabled), for an async predicate. If it takes over 10 seconds, the skill is disabled.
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
    ///
    /// Under [`Activation::Eager`] that is as the session starts. It is not called for the skills of a resumed session.
    pub fn on_skill_activated(mut self, hook: impl Fn(&Context, &Skill) + Send + Sync + 'static) -> Self {
        self.settings.hooks.push(Arc::new(hook));
        self
    }

    /// Calls `hook` at each step of every call, refused ones too, for an audit trail.
    ///
    /// It runs within the call, so it should be quick. If it panics, the call goes on. Unlike the `tracing` spans,
    /// events hold arguments and answers.
    pub fn on_event(mut self, hook: impl Fn(&Context, &Event) + Send + Sync + 'static) -> Self {
        self.settings.event_hooks.push(Arc::new(hook));
        self
    }

    /// Records held calls in `store`, so that they can be approved after a restart or on another replica.
    ///
    /// By default they are in this runtime's memory, and no other runtime can approve them. That holds 64 MiB, and
    /// then forgets the oldest calls, settled ones first.
    pub fn approval_store(mut self, store: impl ApprovalStore + 'static) -> Self {
        self.settings.approval_store = Some(Arc::new(store));
        self
    }

    /// Binds the skills to their tools and guardrails.
    ///
    /// # Errors
    /// If a guardrail that a skill names is not supplied, `enabled` names no skill, a tool cannot be offered,
    /// or scripts cannot be run as they are set up.
    pub fn build(self) -> Result<SkillRuntime, BuildError> {
        let registry = Registry::bind(&self.settings.base, &self.settings)?;
        SkillRuntime::new(self.settings, registry)
    }

    /// [`build`](Self::build), with the skills of `source` laid over those that the builder was given.
    ///
    /// Only the listing is read now. A skill is read when it is first used, within five minutes, and kept until
    /// [`refresh`](SkillRuntime::refresh). If that read fails, the call is refused, the cause is logged, and the next
    /// call tries again. A run keeps its listing and the skills that it has read.
    ///
    /// Which tools a skill offers, and under what limits and guardrails, follows the listing. So a source that lists
    /// only names and descriptions has none.
    ///
    /// # Errors
    /// If the source cannot be listed, or for any reason that [`build`](Self::build) fails.
    #[cfg(feature = "load")]
    pub async fn build_from(self, source: impl crate::Source + 'static) -> Result<SkillRuntime, BuildError> {
        let source = super::sourced::RuntimeSource::new(source);
        let registry = source.bind(&self.settings).await?;
        SkillRuntime::new(Settings { source: Some(source), ..self.settings }, registry)
    }
}
