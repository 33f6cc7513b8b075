//! The errors of making and finding skills.

use std::error::Error;
use std::fmt;

/// Why a [`Skill`](crate::Skill) or a [`SkillSet`](crate::SkillSet) could not be made in code.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkillError {
    /// A part of the skill breaks a rule that a `SKILL.md` would be held to.
    #[non_exhaustive]
    Invalid {
        /// The skill's name.
        name: String,
        /// What is wrong.
        reason: String,
    },
    /// Two skills of a set have this name.
    DuplicateName(String),
}

impl fmt::Display for SkillError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { name, reason } => write!(f, "the skill {name:?} is not valid: {reason}"),
            Self::DuplicateName(name) => write!(f, "two skills are named {name:?}"),
        }
    }
}

impl Error for SkillError {}

/// The error of asking for a skill that is not there. Its message offers the nearest names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownSkill {
    name: String,
    message: String,
}

impl UnknownSkill {
    pub(crate) fn new<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { name: name.to_owned(), message: crate::wording::unknown("skill", name, known) }
    }

    /// The name that was asked for.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for UnknownSkill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for UnknownSkill {}
