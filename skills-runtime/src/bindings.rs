//! What code, as opposed to text, has attached to a skill or a set.

use std::collections::HashSet;

use crate::shared::Shared;

/// One thing that code attached. Only sessions have a use for any.
#[derive(Debug, Clone)]
pub enum Binding {}

impl Binding {
    /// Equal for a binding and its clones.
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
