//! What can go wrong between here and the cloud.

use std::io;

use skills_runtime::SourceError;

/// Why the service, or a sandbox, gave no answer. It never holds a key, a token or a sandbox's URL.
///
/// A [`SkillSpace`](crate::SkillSpace) gives it inside [`SourceError::Other`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is missing or cannot be used. Nothing was sent.
    #[error("{0}")]
    Config(String),
    /// The service answered with an error of its own.
    #[error("{operation} failed with {code}: {message} (request {request_id})")]
    #[non_exhaustive]
    Service {
        /// What was asked, such as `CreateSession`.
        operation: &'static str,
        /// The service's name for the error, such as `AccessDenied`.
        code: String,
        /// The service's explanation.
        message: String,
        /// What the service's support asks for.
        request_id: String,
    },
    /// The answer was an HTTP error with no explanation, such as a gateway's.
    #[error("{operation} failed with HTTP status {status}")]
    #[non_exhaustive]
    Status {
        /// What was asked.
        operation: &'static str,
        /// The HTTP status.
        status: u16,
    },
    /// The connection failed or timed out.
    #[error("{operation} got no answer: {reason}")]
    #[non_exhaustive]
    Connection {
        /// What was asked.
        operation: &'static str,
        /// The innermost cause.
        reason: String,
    },
    /// The answer is malformed, incomplete or too large.
    #[error("the answer to {operation} cannot be used: {reason}")]
    #[non_exhaustive]
    Reply {
        /// What was asked.
        operation: &'static str,
        /// What is wrong with the answer.
        reason: String,
    },
    /// A skill's ZIP is damaged, leaves its folder or passes the loader's limits.
    #[error("the archive of the skill {skill:?} is refused: {reason}")]
    #[non_exhaustive]
    Archive {
        /// The skill's name.
        skill: String,
        /// What is wrong with the archive.
        reason: String,
    },
    /// A sandbox did not start, or did not do what it was asked.
    #[error("{0}")]
    Sandbox(String),
}

impl Error {
    pub(crate) fn reply(operation: &'static str, reason: impl Into<String>) -> Self {
        Self::Reply { operation, reason: reason.into() }
    }

    /// Whether the service says that a skill does not exist, as when it was deleted but a space still refers to it.
    pub(crate) fn is_missing_skill(&self) -> bool {
        matches!(self, Self::Service { code, .. } if code == "ResourceNotFound.skill")
    }
}

impl From<Error> for SourceError {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
