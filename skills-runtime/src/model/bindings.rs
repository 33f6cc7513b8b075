//! The tools, guardrails and predicates that code has attached to a skill or a set.

use std::collections::HashSet;

use super::shared::Shared;
#[cfg(feature = "session")]
pub use crate::tool::attach::Binding;

/// Without the feature `session` there is nothing to attach, so every list of bindings is empty.
#[cfg(not(feature = "session"))]
#[derive(Debug, Clone)]
pub enum Binding {}

#[cfg(not(feature = "session"))]
impl Binding {
    fn identity(&self) -> usize {
        match *self {}
    }
}

/// Bindings, in the order in which they were declared.
pub(crate) type Bindings = Shared<[Binding]>;

/// Every binding in `groups`, once, so that overlaying again and again does not pile them up.
pub(crate) fn union<'a>(groups: impl IntoIterator<Item = &'a Bindings>) -> Bindings {
    let mut seen = HashSet::new();
    let all = groups.into_iter().flat_map(|group| group.iter());
    Shared::Counted(all.filter(|binding| seen.insert(binding.identity())).cloned().collect())
}
