//! How a turn ends.

use rig_agent::agent::PromptResponse;
use rig_agent::completion::PromptError;
use skills_runtime::Interrupt;

/// The result of a turn.
#[derive(Debug)]
#[must_use = "a call may be waiting for approval"]
pub enum Reply {
    /// The model's answer.
    Answer(Box<PromptResponse>),
    /// The program must step in. After an approval go on with [`resolve`](crate::SkillAgent::resolve), and after
    /// an abort with [`chat`](crate::SkillAgent::chat).
    Interrupted(Interrupt),
}

/// Why a turn failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// rig's run failed, as when the provider does, or the model calls run out.
    #[error(transparent)]
    Prompt(Box<PromptError>),
    /// The approval with this id is settled already, or is not of this session and history. Nothing was run.
    #[error("no call in this conversation waits for the approval `{0}`")]
    NotWaiting(String),
    /// [`proceed`](crate::SkillAgent::proceed) was given a history that is empty, or ends with the model's answer.
    #[error("the history does not end with a message for the model to answer")]
    NothingToAnswer,
}
