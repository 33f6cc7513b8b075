//! The facts about a manifest and its lock. They exist in every build, since every build explains every rule.

use std::fmt::Display;

/// Something in a manifest or a lock that its reader could not take.
#[derive(Clone, Copy)]
pub(crate) enum Mistake<'a> {
    /// This build has no reader for manifests.
    #[cfg(not(feature = "manifest"))]
    Unsupported,
    Unreadable(&'a dyn Display),
    /// This path leaves the folder of an untrusted manifest.
    OutOfBounds(&'a str),
    /// The TOML parser's message.
    Syntax(&'a str),
    /// A character that breaks the syntax, and the space, quote or empty text that it looks like.
    Lookalike {
        found: char,
        meant: &'a str,
    },
    UnknownVersion {
        found: i64,
        known: i64,
    },
    UnknownKey {
        key: &'a str,
        known: &'a [&'a str],
    },
    WrongType {
        key: &'a str,
        found: &'a str,
        expected: &'a str,
    },
    /// Two keys of which only one may be given.
    Exclusive(&'a str, &'a str),
    TooManySources,
    BadSourceName(&'a str),
    /// This name is another source's, in other letter case.
    SourceNameTaken(&'a str),
    /// The source of this name has no `path`, `git` or `archive`.
    NoLocation(&'a str),
    /// This key names a commit, but the source is an archive.
    NeedsGit(&'a str),
    BadReference(&'a str),
    SubdirLeavesSource,
    TooManySkillTables,
    /// A `[skills.NAME]` table is for a skill that no source has.
    NoSuchSkill {
        name: &'a str,
        likely: Option<&'a str>,
    },
    /// Such a table is for a name that two sources have, of which the later is untrusted.
    ContestedSkill {
        name: &'a str,
        sources: [&'a str; 2],
    },
    BadHost {
        help: &'a str,
    },
    BadSecretName(&'a str),
    /// The secret of this name is for a host that is not among the skill's `hosts`.
    SecretWithoutHost(&'a str),
    /// This entry of `python` or `npm` is more than a name and versions.
    BadPackage(&'a str),
    LockWithoutVersion,
    /// The lock's entry under this key is incomplete or not valid.
    DamagedEntry(&'a str),
}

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
