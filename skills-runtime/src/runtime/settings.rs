//! What a runtime was configured with.

use std::fmt;
use std::sync::Arc;

use super::Workspaces;
use super::builtin::{BuiltinTool, Definition};
use crate::discovery::Budget;
use crate::tool::predicate::Predicate;
use crate::{Context, Guardrail, Skill, SkillSet, Tool};

/// When a skill's instructions and tools reach the model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// Tools are offered, and a skill's instructions join the system prompt once one of its tools is called.
    #[default]
    Lazy,
    /// Every enabled skill is active from the start.
    Eager,
    /// A skill's tools are hidden, and refused, until `load_skill`, so the model has the policy before it acts.
    /// Activation never changes the system prompt. Turns discovery on.
    OnLoad,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// The set that the builder was given. Its tools and guardrails stay when the skills are replaced.
    pub(crate) base: SkillSet,
    /// Each tool, and whether it is the agent's own.
    pub(crate) tools: Vec<(Tool, bool)>,
    /// The built-in tools that are turned on. Filled when the runtime is built.
    pub(crate) builtins: Vec<(&'static dyn BuiltinTool, Definition)>,
    pub(crate) named_guardrails: Vec<Guardrail>,
    pub(crate) guardrails_for_all: Vec<Guardrail>,
    pub(crate) predicates: Vec<(String, Predicate)>,
    pub(crate) hooks: Vec<Hook>,
    pub(crate) activation: Activation,
    /// `None` until the program has chosen.
    pub(crate) discovery: Option<bool>,
    /// Whether discovery is on under lazy activation, where the program has not chosen.
    pub(crate) wants_discovery: bool,
    pub(crate) strict_arguments: bool,
    pub(crate) shows_images: bool,
    pub(crate) budget: Budget,
    pub(crate) workspaces: Option<Arc<dyn Workspaces>>,
    /// The settings of built-in tools and optional features, each under a type of its own.
    pub(crate) extensions: Context,
}

impl Settings {
    pub(crate) fn has_discovery(&self) -> bool {
        self.activation == Activation::OnLoad
            || self.discovery.unwrap_or(self.wants_discovery && self.activation == Activation::Lazy)
    }

    /// Stores `value` among the extensions, in the place of any other of its type.
    pub(crate) fn extend<T: Send + Sync + 'static>(&mut self, value: T) {
        self.extensions = std::mem::take(&mut self.extensions).with(value);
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
