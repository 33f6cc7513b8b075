//! What a runtime was configured with.

use std::fmt;
use std::sync::Arc;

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
#[expect(clippy::struct_excessive_bools, reason = "each is an independent option of the builder")]
pub(crate) struct Settings {
    /// The set that the builder was given. Its tools and guardrails stay when the skills are replaced.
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
    pub(crate) unloading: bool,
    pub(crate) checklist: bool,
    pub(crate) strict_arguments: bool,
    pub(crate) shows_images: bool,
    pub(crate) budget: Budget,
    #[cfg(feature = "scripts")]
    pub(crate) scripts: Option<crate::Scripts>,
    #[cfg(feature = "scripts")]
    pub(crate) workspace_tools: bool,
    #[cfg(feature = "load")]
    pub(super) source: Option<super::sourced::RuntimeSource>,
}

impl Settings {
    pub(crate) fn has_discovery(&self) -> bool {
        // Under lazy activation, the model can find a skill's scripts in no other way.
        #[cfg(feature = "scripts")]
        if self.scripts.is_some() && self.activation == Activation::Lazy {
            return self.discovery.unwrap_or(true);
        }
        self.activation == Activation::OnLoad || self.discovery == Some(true)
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
