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
        fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }

        self.limits = SkillGovernance {
            timeout: least(self.limits.timeout, limits.timeout),
            max_result_tokens: least(self.limits.max_result_tokens, limits.max_result_tokens),
            max_retries: least(self.limits.max_retries, limits.max_retries),
        };
    }

    /// Gives the tool the last word: its guardrails run last, and its limits beat the skills'.
    pub(super) fn conclude(&mut self, tool: &Self) {
        self.guard(&tool.guardrails);
        self.limits = SkillGovernance {
            timeout: tool.limits.timeout.or(self.limits.timeout),
            max_result_tokens: tool.limits.max_result_tokens.or(self.limits.max_result_tokens),
            max_retries: tool.limits.max_retries.or(self.limits.max_retries),
        };
    }
}
