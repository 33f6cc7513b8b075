//! The turns of a conversation.

use std::fmt;

use rig_agent::{Agent, AgentRunner};
use rig_core::message::Message;
use skills_runtime::{PendingApproval, Session};

use crate::hook::Hook;
use crate::tools::Registry;
use crate::turn::Turn;
use crate::{Error, Reply, approval};

/// A rig agent for one conversation, whose prompt and tools come from a [`Session`] before each model call.
///
/// Made by [`build_with_skills`](crate::BuildWithSkills::build_with_skills). It holds no state of its own: to go
/// on elsewhere, store the history and [`Session::snapshot`], and build another.
pub struct SkillAgent {
    pub(crate) agent: Agent,
    session: Session,
    registry: Registry,
    /// The budget of the catalogue beside the user's message, if there is to be one.
    pub(crate) catalog_tokens: Option<usize>,
}

impl SkillAgent {
    pub(crate) fn new(agent: Agent, session: Session) -> Self {
        Self {
            registry: Registry::new(agent.tool_server_handle().clone()),
            agent,
            session,
            catalog_tokens: None,
        }
    }

    /// The session, for its snapshot, its pending approvals and its active skills.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs one user turn, as a new run of the session, and adds its messages to `history`.
    ///
    /// They are added after an interrupt or an error too, with a result for each call, so the model knows what
    /// its tools have done. Dropping the future adds none.
    ///
    /// # Errors
    /// If rig's run fails.
    pub async fn chat(
        &mut self,
        prompt: impl Into<Message>,
        history: &mut Vec<Message>,
    ) -> Result<Reply, Error> {
        self.run(Turn::new(self, prompt.into(), history.len()), history).await
    }

    /// Settles an approval, puts the call's result in its place in `history`, and goes on with the turn.
    ///
    /// The model is called once no other call of the same batch waits. If the conversation has moved on, a short
    /// user message points it to the result, as a new turn.
    ///
    /// # Errors
    /// If no call waits for `pending`, or rig's run fails. In the second case the result is in `history`.
    pub async fn resolve(
        &mut self,
        pending: &PendingApproval,
        approved: bool,
        history: &mut Vec<Message>,
    ) -> Result<Reply, Error> {
        match approval::settle(self, pending, approved, history).await?.next {
            Ok(turn) => self.run(turn, history).await,
            Err(interrupt) => Ok(Reply::Interrupted(interrupt)),
        }
    }

    /// One user turn as rig's own runner, for options of one run. Run one at a time.
    ///
    /// An interrupt ends it with `PromptError::Cancelled`, or `MaxTurns` on the last model call allowed. To go on,
    /// pass that error's `chat_history` to [`resolve`](Self::resolve), with an approval from [`Session::pending`].
    pub fn prompt(&self, prompt: impl Into<Message>) -> AgentRunner {
        self.agent.prompt(prompt).add_hook(self.hook())
    }

    pub(crate) fn hook(&self) -> Hook {
        Hook::new(self.session.clone(), self.registry.clone(), self.catalog_tokens)
    }

    async fn run(&self, turn: Turn, history: &mut Vec<Message>) -> Result<Reply, Error> {
        let outcome = Box::pin(turn.runner(self, history).run()).await;
        turn.finish(outcome, history)
    }
}

impl fmt::Debug for SkillAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillAgent")
            .field("name", &self.agent.name())
            .field("session", &self.session)
            .finish_non_exhaustive()
    }
}
