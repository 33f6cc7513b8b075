//! A tool that a model may be offered, with the policy that it runs under.

use super::Settings;
use super::builtin::{BuiltinTool, Definition, GovernedBy};
use crate::tool::policy::Policy;
use crate::{Tool, ToolSpec};

#[derive(Debug)]
pub(crate) struct RegisteredTool {
    pub(crate) spec: ToolSpec,
    pub(crate) implementation: Implementation,
    pub(crate) policy: Policy,
    /// The positions of the skills that list it.
    pub(crate) skills: Vec<usize>,
}

#[derive(Debug)]
pub(crate) enum Implementation {
    Function {
        tool: Tool,
        /// Whether it is the agent's own, and so is offered even if no skill lists it.
        is_own: bool,
    },
    Builtin(&'static dyn BuiltinTool, Definition),
}

impl RegisteredTool {
    pub(super) fn new(implementation: Implementation, settings: &Settings) -> Self {
        let spec = match &implementation {
            Implementation::Function { tool, .. } => tool.spec().clone(),
            Implementation::Builtin(_, definition) => definition.spec.clone(),
        };
        let mut policy = Policy::default();
        policy.guard(&settings.guardrails_for_all);
        Self { spec, implementation, policy, skills: Vec::new() }
    }

    pub(crate) fn governed_by(&self) -> GovernedBy {
        match &self.implementation {
            Implementation::Function { .. } => GovernedBy::ListingSkills,
            Implementation::Builtin(_, definition) => definition.governed_by,
        }
    }

    /// Completes `policy`, which holds what the skills ask for, with what the tool itself does.
    pub(super) fn complete(&self, mut policy: Policy) -> Policy {
        match &self.implementation {
            Implementation::Function { tool, .. } => policy.apply_own(&tool.policy),
            Implementation::Builtin(_, definition) => {
                policy.limits = policy.limits.or(definition.default_limits);
            }
        }
        policy
    }
}
