//! The facts about a manifest and its lock. They exist in every build, since every build explains every rule.

/// What a lock says of a source.
#[derive(Clone, Copy)]
pub(crate) enum Locked {
    /// The source is a `path`, which is never locked.
    NotFetched,
    Absent,
    Current,
    /// This key of the source asks for something other than what was fetched.
    Outdated(&'static str),
}

/// How a path of a copy differs from the lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// It has other content, cannot be read, or is no longer a regular file.
    Edited,
    /// It has the same lines, with other line ends.
    LineEnds,
    /// The lock does not have it.
    Added,
    /// The copy does not have it.
    Missing,
}
