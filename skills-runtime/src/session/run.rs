//! The skills of one user turn, which do not change until the next.

use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;

use crate::Context;
use crate::discovery::VisibleSkills;
use crate::runtime::Registry;

/// The skills of a run, and which of them the predicates enabled.
pub(super) struct Run {
    pub(super) registry: Arc<Registry>,
    pub(super) enabled: Vec<bool>,
    /// Enabled, and not hidden from the model.
    pub(super) listed: Vec<bool>,
    /// The message that ended the run, for its calls that are still waiting when the next run begins.
    pub(super) aborted: OnceLock<String>,
}

impl Run {
    pub(super) async fn start(registry: Arc<Registry>, context: &Context) -> Arc<Self> {
        let questions = registry
            .predicates
            .iter()
            .map(|(at, predicate)| predicate.holds(registry.skill(*at).name(), context));
        let answers = join_all(questions.collect::<Vec<_>>()).await;
        let mut enabled = vec![true; registry.set.len()];
        for ((position, _), holds) in registry.predicates.iter().zip(answers) {
            enabled[*position] &= holds;
        }
        let listed =
            registry.set.iter().zip(&enabled).map(|(skill, &is_on)| is_on && !skill.is_hidden()).collect();
        Arc::new(Self { registry, enabled, listed, aborted: OnceLock::new() })
    }

    /// The position of the skill `name`, if it is enabled.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.registry.set.position(name).filter(|&position| self.enabled[position])
    }

    /// The skills that are marked in `shown`.
    pub(super) fn visible<'a>(&'a self, shown: &'a [bool]) -> VisibleSkills<'a> {
        VisibleSkills { set: &self.registry.set, shown: Some(shown) }
    }
}
