//! The functions that share one tool's name, and which of them runs.

use crate::tool::policy::Policy;
use crate::{Skill, Tool};

/// The functions of one name, in the order of declaration. There is at least one.
#[derive(Debug)]
pub(crate) struct Functions(pub(super) Vec<Candidate>);

/// A tool that code has supplied.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) tool: Tool,
    supplier: Supplier,
    /// The positions of the skills that bring it.
    skills: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Supplier {
    /// The builder's `tool`: it is the agent's own, and always offered.
    Agent,
    /// The builder's `skill_tool`.
    Builder,
    /// The binding with this identity, through which skills bring it.
    Binding(usize),
}

impl Candidate {
    pub(super) fn new(tool: Tool, supplier: Supplier) -> Self {
        Self { tool, supplier, skills: Vec::new() }
    }
}

impl Functions {
    /// Notes which of the functions the skill at `position` brings, if any.
    pub(super) fn assign(&mut self, position: usize, skill: &Skill) {
        if self.0.len() == 1 {
            return;
        }
        let index_of =
            |identity| self.0.iter().position(|candidate| candidate.supplier == Supplier::Binding(identity));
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
            .or_else(|| self.0.iter().find(|candidate| !matches!(candidate.supplier, Supplier::Binding(_))))
            .or_else(|| brought(&|skill| enabled[skill]))
            .or_else(|| self.0.iter().find(|candidate| candidate.skills.is_empty()));
        &chosen.unwrap_or(&self.0[0]).tool
    }

    /// Whether one is the agent's own, so that the tool is offered even if no skill lists it.
    pub(crate) fn is_own(&self) -> bool {
        self.0.iter().any(|candidate| candidate.supplier == Supplier::Agent)
    }

    pub(super) fn differ(&self) -> bool {
        let first = &self.0[0].tool.function;
        self.0.iter().any(|candidate| !candidate.tool.function.is_same_as(first))
    }

    /// The guardrails of all of them and the strictest of their limits, whichever runs.
    pub(super) fn policy(&self) -> Policy {
        let mut policy = Policy::default();
        for Candidate { tool, .. } in &self.0 {
            policy.guard(&tool.policy.guardrails);
            policy.tighten(tool.policy.limits);
        }
        policy
    }
}
