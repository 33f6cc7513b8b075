//! What code, as opposed to text, has attached to a skill or a set.

use std::collections::HashSet;

#[cfg(feature = "session")]
use crate::governed::attach::Bound;
use crate::shared::Shared;

/// One thing that code attached.
#[derive(Debug, Clone)]
pub struct Binding(pub(crate) Bound);

/// Without sessions there is nothing to attach.
#[cfg(not(feature = "session"))]
#[derive(Debug, Clone)]
pub(crate) enum Bound {}

#[cfg(not(feature = "session"))]
impl Bound {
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
    Shared::Counted(all.filter(|binding| seen.insert(binding.0.identity())).cloned().collect())
}
