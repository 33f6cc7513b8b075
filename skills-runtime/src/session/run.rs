//! The skills of one user turn, which do not change until the next.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;

use crate::discovery::VisibleSkills;
use crate::runtime::{RegisteredTool, Registry};
use crate::{Context, SkillRuntime, SkillSet};

/// The skills of a run, and which of them the predicates enabled.
pub(super) struct Run {
    pub(super) registry: Arc<Registry>,
    added: Arc<[Arc<RegisteredTool>]>,
    pub(super) enabled: Arc<[bool]>,
    /// Enabled, and not hidden from the model.
    pub(super) listed: Arc<[bool]>,
    /// The message that ended the run, for its calls that are still waiting when the next run begins.
    pub(super) aborted: OnceLock<String>,
}

impl Run {
    /// With the skills of `own`, or else those that the runtime has now.
    pub(super) async fn start(
        runtime: &SkillRuntime,
        own: Option<&Arc<Registry>>,
        context: &Context,
    ) -> Arc<Self> {
        let registry = own.map_or_else(|| runtime.registry(), Arc::clone);
        let questions = registry
            .predicates
            .iter()
            .map(|(at, predicate)| predicate.holds(registry.skill(*at).name(), context));
        let answers = join_all(questions.collect::<Vec<_>>()).await;
        let (mut enabled, mut listed) =
            (Arc::clone(&registry.overview.all), Arc::clone(&registry.overview.unhidden));
        let refused = registry.predicates.iter().zip(answers).filter(|&(_, holds)| !holds);
        let refused = refused.map(|(&(position, _), _)| position).collect();
        for position in with_dependents(&registry.set, refused) {
            Arc::make_mut(&mut enabled)[position] = false;
            Arc::make_mut(&mut listed)[position] = false;
        }
        Arc::new(Self {
            registry,
            added: Arc::clone(&runtime.added),
            enabled,
            listed,
            aborted: OnceLock::new(),
        })
    }

    pub(super) fn tools(&self) -> impl Iterator<Item = &RegisteredTool> {
        // Skills that were replaced may have brought a tool with the name of an added one.
        let added = self.added.iter().filter(|added| self.registry.tool(&added.name).is_none());
        self.registry.tools.iter().chain(added.map(Arc::as_ref))
    }

    pub(super) fn tool(&self, name: &str) -> Option<&RegisteredTool> {
        self.registry
            .tool(name)
            .or_else(|| self.added.iter().map(Arc::as_ref).find(|added| added.name == name))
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

/// `positions`, and those of the skills that require one of them, directly or not.
fn with_dependents(set: &SkillSet, mut positions: Vec<usize>) -> Vec<usize> {
    if positions.is_empty() {
        return positions;
    }
    let mut dependents: HashMap<usize, Vec<usize>> = HashMap::new();
    for (position, skill) in set.iter().enumerate() {
        for required in skill.requires().skills.iter().filter_map(|name| set.position(name)) {
            dependents.entry(required).or_default().push(position);
        }
    }
    let mut next = 0;
    while let Some(position) = positions.get(next) {
        let more = dependents.remove(position).unwrap_or_default();
        positions.extend(more);
        next += 1;
    }
    positions
}
