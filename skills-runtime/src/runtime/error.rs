//! Why a runtime could not be built, or one of its skills could not be used.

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
        reason: String,
    },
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
    /// The snapshot names a [`Caller`](crate::Caller), and the context has another or none.
    #[error("the snapshot can be resumed only with the `Caller` that its session had")]
    OtherCaller,
    /// The snapshot's session had files in its workspace, and they ended with that session.
    #[error(
        "the session's workspace was not kept, so its files are gone: keep workspaces with \
         `Scripts::keep_workspaces_in`, or go on with an empty one through `SessionState::without_workspace`"
    )]
    WorkspaceNotKept,
    /// The kept workspace that a snapshot names is gone, or cannot be opened.
    #[error("the session's workspace `{name}` cannot be opened: {cause}")]
    #[non_exhaustive]
    Workspace {
        /// The name of its folder.
        name: String,
        /// Why not. Its kind is `NotFound` if the workspace is gone.
        cause: std::io::Error,
    },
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
    /// Logs the cause and gives a general message, since the cause can name the host's paths and servers.
    pub(crate) fn for_model(self) -> String {
        tracing::warn!(error = %self, "a skill cannot be used");
        "the skill cannot be used at present".to_owned()
    }
}
