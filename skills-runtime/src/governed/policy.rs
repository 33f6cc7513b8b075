//! The guardrails and limits of one tool, gathered from all who have a say.

use crate::{Guardrail, SkillGovernance};

#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    /// In the order in which they run, each once.
    pub(crate) guardrails: Vec<Guardrail>,
    pub(crate) limits: SkillGovernance,
}

impl Policy {
    pub(super) fn guard(&mut self, guardrails: &[Guardrail]) {
        for guardrail in guardrails {
            if !self.guardrails.iter().any(|known| known.identity() == guardrail.identity()) {
                self.guardrails.push(guardrail.clone());
            }
        }
    }

    /// Adds the limits of one more who has an equal say. The strictest holds.
    pub(super) fn tighten(&mut self, limits: SkillGovernance) {
        self.limits = self.limits.strictest(limits);
    }

    /// Gives the tool the last word: its guardrails run last, and its limits beat the skills'.
    pub(super) fn conclude(&mut self, tool: &Self) {
        self.guard(&tool.guardrails);
        self.limits = tool.limits.or(self.limits);
    }
}
