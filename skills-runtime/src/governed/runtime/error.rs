//! Why a runtime could not be built.

use crate::UnknownSkill;

/// Why skills could not be bound to a runtime's tools, guardrails and settings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A skill names a guardrail that was not supplied.
    #[error("the skill `{skill}` names the guardrail `{guardrail}`, which is not supplied")]
    #[non_exhaustive]
    MissingGuardrail {
        /// The skill's name.
        skill: String,
        /// The guardrail's name.
        guardrail: String,
    },
    /// `enabled` was given a name that no skill has.
    #[error("cannot apply `enabled`: {0}")]
    UnknownSkill(UnknownSkill),
    /// Under lazy activation, the model has no way to reach this skill.
    #[error(
        "the skill `{0}` has no tools, so lazy activation never reaches it; call `.discovery(true)`, or \
         `.discovery(false)` if only the program activates it"
    )]
    UnreachableSkill(String),
    /// The runtime's source could not be listed.
    #[cfg(feature = "load")]
    #[error(transparent)]
    Source(#[from] crate::SourceError),
    /// Scripts are to be sandboxed, and this system cannot enforce that.
    #[cfg(feature = "scripts")]
    #[error("the sandbox for scripts cannot be enforced: {0}")]
    SandboxUnavailable(String),
    /// A setting for scripts cannot be used, such as a folder that does not exist.
    #[cfg(feature = "scripts")]
    #[error("scripts cannot be set up: {0}")]
    InvalidScripts(String),
    /// A tool cannot be offered to a model.
    #[error("the tool `{tool}` cannot be offered: {reason}")]
    #[non_exhaustive]
    InvalidTool {
        /// The tool's name.
        tool: String,
        /// What is wrong with it.
        reason: &'static str,
    },
}
