//! What a runtime was configured with.

use std::fmt;
use std::sync::Arc;

use super::functions::Candidate;
use crate::discovery::Budget;
use crate::tool::predicate::Predicate;
use crate::{ApprovalStore, Context, Event, Guardrail, Skill, SkillSet};
#[cfg(feature = "scripts")]
use crate::{BuildError, Scripts, workspace::Runner};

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

type OnActivated = dyn Fn(&Context, &Skill) + Send + Sync;
type OnEvent = dyn Fn(&Context, &Event) + Send + Sync;

#[derive(Clone, Default)]
#[cfg_attr(
    feature = "scripts",
    expect(clippy::struct_excessive_bools, reason = "each is an option of the builder")
)]
pub(crate) struct Settings {
    /// The set that the builder was given. Its tools and guardrails stay when the skills are replaced.
    pub(crate) base: SkillSet,
    pub(super) tools: Vec<Candidate>,
    pub(crate) named_guardrails: Vec<Guardrail>,
    pub(crate) guardrails_for_all: Vec<Guardrail>,
    pub(crate) predicates: Vec<(String, Predicate)>,
    pub(crate) hooks: Vec<Arc<OnActivated>>,
    pub(crate) event_hooks: Vec<Arc<OnEvent>>,
    pub(crate) approval_store: Option<Arc<dyn ApprovalStore>>,
    pub(crate) activation: Activation,
    /// `None` leaves it to the skills, as does `checklist`.
    pub(crate) discovery: Option<bool>,
    pub(crate) unloading: bool,
    pub(crate) checklist: Option<bool>,
    pub(crate) ignores_unknown_arguments: bool,
    pub(crate) shows_images: bool,
    pub(crate) budget: Budget,
    #[cfg(feature = "scripts")]
    pub(crate) scripts: Option<Scripts>,
    #[cfg(feature = "scripts")]
    pub(crate) workspace_tools: bool,
    /// Runs the scripts of all sessions. It is made from `scripts` when the runtime is built.
    #[cfg(feature = "scripts")]
    pub(crate) runner: Option<Arc<Runner>>,
    #[cfg(feature = "load")]
    pub(super) source: Option<super::sourced::RuntimeSource>,
}

#[cfg(feature = "scripts")]
impl Settings {
    /// Makes the `runner` for the runtime's first `skills`. Fails if scripts cannot be run as they are set up.
    pub(super) fn with_runner(self, skills: &SkillSet) -> Result<Self, BuildError> {
        if self.workspace_tools && self.scripts.is_none() {
            let reason = "`workspace_tools` takes `.scripts(..)`, which says how `bash` is confined";
            return Err(BuildError::InvalidScripts(reason.to_owned()));
        }
        let runner = self.scripts.as_ref().map(|scripts| Runner::new(scripts, skills)).transpose()?;
        Ok(Self { runner: runner.map(Arc::new), ..self })
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("base", &self.base)
            .field("activation", &self.activation)
            .finish_non_exhaustive()
    }
}
