//! What code, as opposed to text, has attached to a skill or a set.

use std::any::Any;
use std::collections::HashSet;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::shared::Shared;

/// A tool, guardrail or predicate, with its type erased.
#[derive(Debug, Clone)]
pub struct Binding(pub(crate) Shared<dyn Attachment>);

/// What a [`Binding`] holds.
pub(crate) trait Attachment: Any + Debug + Send + Sync + RefUnwindSafe {
    /// Equal for a value and its clones.
    fn identity(&self) -> usize;
}

/// Bindings, in the order in which they were declared.
pub(crate) type Bindings = Shared<[Binding]>;

/// Every binding in `groups`, once, so that overlaying again and again does not pile them up.
pub(crate) fn union(groups: &[&Bindings]) -> Bindings {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for group in groups {
        all.extend(group.iter().filter(|binding| seen.insert(binding.0.identity())).cloned());
    }
    Shared::Counted(all.into())
}
