//! A tool that a model may be offered, with the policy that it runs under.

use super::Settings;
use super::functions::{Candidate, Functions, Supplier};
use crate::builtin::{Definition, GovernedBy};
use crate::tool::policy::Policy;
use crate::{SkillGovernance, Tool};

/// What holds where neither a tool nor its skills set a limit. One large result could otherwise fill the context.
/// The built-in tools bound their own answers.
const DEFAULT_LIMITS: SkillGovernance = SkillGovernance::new().with_max_result_tokens(25_000);

#[derive(Debug)]
pub(crate) struct RegisteredTool {
    pub(crate) name: String,
    pub(crate) implementation: Implementation,
    pub(crate) policy: Policy,
    /// The positions of the skills that list it.
    pub(crate) skills: Vec<usize>,
}

#[derive(Debug)]
pub(crate) enum Implementation {
    Function(Functions),
    Builtin(Definition),
}

impl RegisteredTool {
    pub(super) fn new(name: String, implementation: Implementation, settings: &Settings) -> Self {
        let mut policy = Policy::default();
        policy.guard(&settings.guardrails_for_all);
        Self { name, implementation, policy, skills: Vec::new() }
    }

    /// A tool that is always offered, and that no skill governs.
    pub(super) fn own(tool: Tool, settings: &Settings) -> Self {
        let name = tool.name().to_owned();
        let functions = Functions(vec![Candidate::new(tool, Supplier::Agent)]);
        let own = Self::new(name, Implementation::Function(functions), settings);
        Self { policy: own.complete(own.policy.clone()), ..own }
    }

    pub(crate) fn governed_by(&self) -> GovernedBy {
        match &self.implementation {
            Implementation::Function(_) => GovernedBy::ListingSkills,
            Implementation::Builtin(definition) => definition.governed_by,
        }
    }

    /// Whether it is offered even if no skill lists it.
    pub(super) fn is_always_offered(&self) -> bool {
        match &self.implementation {
            Implementation::Function(functions) => functions.is_own(),
            Implementation::Builtin(_) => true,
        }
    }

    /// Completes `policy`, which holds what the skills ask for, with the tool's own guardrails and limits.
    pub(super) fn complete(&self, mut policy: Policy) -> Policy {
        match &self.implementation {
            Implementation::Function(functions) => {
                policy.apply_own(&functions.policy());
                policy.limits = policy.limits.or(DEFAULT_LIMITS);
            }
            Implementation::Builtin(definition) => {
                policy.limits = policy.limits.or(definition.default_limits);
                policy.limits = policy.limits.strictest(definition.max_limits);
            }
        }
        policy
    }
}
