//! What holds still during one user turn.

use std::sync::Arc;

use futures_util::future::join_all;

use crate::Context;
use crate::discovery::Shelf;
use crate::governed::runtime::Roster;

/// The skills of a run, and which of them the predicates enabled.
pub(super) struct Run {
    pub(super) roster: Arc<Roster>,
    pub(super) enabled: Vec<bool>,
    /// Enabled, and not hidden from the model.
    pub(super) listed: Vec<bool>,
}

impl Run {
    pub(super) async fn start(roster: Arc<Roster>, context: &Context) -> Arc<Self> {
        let questions = roster
            .predicates
            .iter()
            .map(|(at, predicate)| predicate.holds(roster.skill(*at).name(), context));
        let answers = join_all(questions.collect::<Vec<_>>()).await;
        let mut enabled = vec![true; roster.set.len()];
        for ((position, _), holds) in roster.predicates.iter().zip(answers) {
            enabled[*position] &= holds;
        }
        let listed =
            roster.set.iter().zip(&enabled).map(|(skill, &is_on)| is_on && !skill.is_hidden()).collect();
        Arc::new(Self { roster, enabled, listed })
    }

    /// The position of the skill `name`, if it is enabled.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.roster.set.position(name).filter(|&position| self.enabled[position])
    }

    /// The skills that are marked in `shown`.
    pub(super) fn shelf<'a>(&'a self, shown: &'a [bool]) -> Shelf<'a> {
        Shelf { set: &self.roster.set, shown: Some(shown) }
    }
}
