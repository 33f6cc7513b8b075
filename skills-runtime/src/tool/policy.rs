//! The guardrails and limits of one tool, gathered from the program, the skills and the tool itself.

use crate::{Guardrail, SkillGovernance};

#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    /// In the order in which they run, each once.
    pub(crate) guardrails: Vec<Guardrail>,
    pub(crate) limits: SkillGovernance,
}

impl Policy {
    pub(crate) fn guard(&mut self, guardrails: &[Guardrail]) {
        for guardrail in guardrails {
            if !self.guardrails.iter().any(|known| known.identity() == guardrail.identity()) {
                self.guardrails.push(guardrail.clone());
            }
        }
    }

    /// Keeps the stricter value of each limit.
    pub(crate) fn tighten(&mut self, limits: SkillGovernance) {
        self.limits = self.limits.strictest(limits);
    }

    /// Adds the tool's own policy: its guardrails run last, and its limits replace the skills'.
    pub(crate) fn apply_own(&mut self, tool: &Self) {
        self.guard(&tool.guardrails);
        self.limits = tool.limits.or(self.limits);
    }
}
