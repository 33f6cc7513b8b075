//! The functions that share one tool's name, and which of them runs.

use super::supplied::SuppliedTool;
use crate::tool::policy::Policy;
use crate::{Skill, Tool};

/// The functions of one name, in the order of declaration. There is at least one.
#[derive(Debug)]
pub(crate) struct Functions(Vec<Candidate>);

#[derive(Debug)]
struct Candidate {
    supplied: SuppliedTool,
    /// The positions of the skills that bring it.
    skills: Vec<usize>,
}

impl Functions {
    pub(super) fn new(first: SuppliedTool) -> Self {
        let mut functions = Self(Vec::new());
        functions.push(first);
        functions
    }

    pub(super) fn push(&mut self, supplied: SuppliedTool) {
        self.0.push(Candidate { supplied, skills: Vec::new() });
    }

    /// Notes which of the functions the skill at `position` brings, if any.
    pub(super) fn assign(&mut self, position: usize, skill: &Skill) {
        if self.0.len() == 1 {
            return;
        }
        let index_of =
            |identity| self.0.iter().position(|candidate| candidate.supplied.binding == Some(identity));
        if let Some(index) = skill.bindings.iter().find_map(|binding| index_of(binding.identity())) {
            self.0[index].skills.push(position);
        }
    }

    /// The function to run. In order of preference: one that a skill in use brings, one that was given to the
    /// builder, one that an `enabled` skill brings, and one that no skill brings.
    pub(crate) fn select(&self, is_in_use: impl Fn(usize) -> bool, enabled: &[bool]) -> &Tool {
        let brought = |test: &dyn Fn(usize) -> bool| {
            self.0.iter().find(|candidate| candidate.skills.iter().copied().any(test))
        };
        let chosen = brought(&is_in_use)
            .or_else(|| self.0.iter().find(|candidate| candidate.supplied.binding.is_none()))
            .or_else(|| brought(&|skill| enabled[skill]))
            .or_else(|| self.0.iter().find(|candidate| candidate.skills.is_empty()));
        &chosen.unwrap_or(&self.0[0]).supplied.tool
    }

    /// Whether one is the agent's own, so that the tool is offered even if no skill lists it.
    pub(crate) fn is_own(&self) -> bool {
        self.0.iter().any(|candidate| candidate.supplied.is_own)
    }

    pub(super) fn differ(&self) -> bool {
        let first = &self.0[0].supplied.tool.function;
        self.0.iter().any(|candidate| !candidate.supplied.tool.function.is_same_as(first))
    }

    /// The guardrails of all of them and the strictest of their limits, whichever runs.
    pub(super) fn policy(&self) -> Policy {
        let mut policy = Policy::default();
        for Candidate { supplied, .. } in &self.0 {
            policy.guard(&supplied.tool.policy.guardrails);
            policy.tighten(supplied.tool.policy.limits);
        }
        policy
    }
}
