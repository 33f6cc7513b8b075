//! The part of a skill that a runtime has yet to read from its source.

#[cfg(all(feature = "load", feature = "session"))]
use crate::governed::Deferred;

/// It travels with the skill, so that a set derived from a runtime's still reads on.
#[derive(Clone)]
pub(crate) struct Remainder {
    #[cfg(all(feature = "load", feature = "session"))]
    pub(crate) deferred: Option<std::sync::Arc<Deferred>>,
}

impl Remainder {
    /// That of a skill which is whole.
    pub(crate) const NONE: Self = Self {
        #[cfg(all(feature = "load", feature = "session"))]
        deferred: None,
    };
}
