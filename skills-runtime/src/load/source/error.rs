//! Why a source gave no answer.

use std::error::Error;

use crate::wording::quoted;
use crate::{LoadError, SkillError};

/// Why a [`Source`](crate::Source) gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The source has no skill of this name.
    #[error("there is no skill {}", quoted(.0))]
    UnknownSkill(String),
    /// The skill has nothing at this path.
    #[error("the skill {} has no resource {}", quoted(.skill), quoted(.path))]
    UnknownResource {
        /// The skill's name.
        skill: String,
        /// The path that was asked for.
        path: String,
    },
    /// What was read did not pass the checks.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// A skill is not valid, or is listed twice.
    #[error(transparent)]
    Skill(#[from] SkillError),
    /// The source's own failure, such as that of its connection.
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl SourceError {
    /// Wraps a source's own error, or a message.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    pub(super) fn unknown_skill(name: &str) -> Self {
        Self::UnknownSkill(name.to_owned())
    }
}
