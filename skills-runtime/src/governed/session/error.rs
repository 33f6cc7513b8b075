//! What a session tells the program, as opposed to the model.

use super::PendingApproval;
use crate::{BuildError, UnknownSkill};

/// A call that has no answer for the model, because the program must step in.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Interrupt {
    /// A guardrail asked for approval. [`Session::resolve`](crate::Session::resolve) gives the answer.
    #[error("the call of `{}` needs approval: {}", .0.tool(), .0.reason())]
    Approval(PendingApproval),
    /// A guardrail ended the run, with this message.
    #[error("a guardrail ended the run: {0}")]
    Aborted(String),
}

/// Why a session could not be started, or a skill activated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// No enabled skill has the name.
    #[error(transparent)]
    UnknownSkill(#[from] UnknownSkill),
    /// The session's own skills could not be bound.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A skill could not be read from the runtime's source.
    #[cfg(feature = "load")]
    #[error("the skill `{skill}` cannot be read: {cause}")]
    #[non_exhaustive]
    Source {
        /// The skill's name.
        skill: String,
        /// Why not.
        cause: crate::SourceError,
    },
}

impl SessionError {
    /// The cause is for the program's log, since it can name the host's paths and servers.
    pub(super) fn for_model(self) -> String {
        tracing::warn!(error = %self, "a skill cannot be used");
        "the skill cannot be used at present".to_owned()
    }
}
