//! The turns of a conversation.

use std::fmt;

use rig_agent::{Agent, AgentRunner};
use rig_core::message::Message;
use skills_runtime::{Decision, Interrupt, PendingApproval, Session};

use crate::hook::Hook;
use crate::tools::Registry;
use crate::turn::Turn;
use crate::{Error, Reply, approval};

/// How many model calls a turn may make, in the place of rig's default of one, which leaves no room for a tool.
const DEFAULT_MAX_TURNS: usize = 25;

/// A rig agent for one conversation, whose prompt and tools come from a [`Session`] before each model call.
///
/// Made by [`build_with_skills`](crate::BuildWithSkills::build_with_skills). It holds no state of its own: to go
/// on elsewhere, store the history and [`Session::snapshot`], and build another.
pub struct SkillAgent {
    agent: Agent,
    max_turns: usize,
    session: Session,
    pub(crate) registry: Registry,
    /// The budget of the catalogue beside the user's message, if there is to be one.
    pub(crate) catalog_tokens: Option<usize>,
}

impl SkillAgent {
    pub(crate) fn new(agent: Agent, session: Session) -> Self {
        Self {
            registry: Registry::new(agent.tool_server_handle().clone()),
            max_turns: agent.run_spec().max_turns.filter(|&turns| turns != 1).unwrap_or(DEFAULT_MAX_TURNS),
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

    /// [`settle`](Self::settle) and then, unless that gives an interrupt, [`proceed`](Self::proceed).
    ///
    /// # Errors
    /// If no call waits for `pending`, or rig's run fails. In the second case the result is in `history`.
    pub async fn resolve(
        &mut self,
        pending: &PendingApproval,
        decision: impl Into<Decision>,
        history: &mut Vec<Message>,
    ) -> Result<Reply, Error> {
        match self.settle(pending, decision, history).await? {
            Some(interrupt) => Ok(Reply::Interrupted(interrupt)),
            None => self.proceed(history).await,
        }
    }

    /// Settles an approval with a [`Decision`] or a `bool`, and puts the call's result in its place in `history`.
    /// The model is not called, so you can save the conversation before you [`proceed`](Self::proceed).
    ///
    /// It gives an interrupt if the model cannot be called yet, as when another call of the same batch waits. If the
    /// conversation has moved on, it adds a short user message that points the model to the result.
    ///
    /// # Errors
    /// If no call waits for `pending`.
    pub async fn settle(
        &mut self,
        pending: &PendingApproval,
        decision: impl Into<Decision>,
        history: &mut Vec<Message>,
    ) -> Result<Option<Interrupt>, Error> {
        Ok(approval::settle(&self.session, pending, decision.into(), history).await?.interrupt)
    }

    /// Has the model answer the last message of `history`: after [`settle`](Self::settle), a restart or a provider's
    /// failure. If a call in that message still waits, it gives that approval instead.
    ///
    /// # Errors
    /// If the model has answered already, or rig's run fails.
    pub async fn proceed(&mut self, history: &mut Vec<Message>) -> Result<Reply, Error> {
        match self.next_turn(history)? {
            Ok(turn) => self.run(turn, history).await,
            Err(interrupt) => Ok(Reply::Interrupted(interrupt)),
        }
    }

    /// One user turn as rig's own runner, for options of one run. Run one at a time.
    ///
    /// An interrupt ends it with `PromptError::Cancelled`, or `MaxTurns` on the last model call allowed. To go on,
    /// pass that error's `chat_history` to [`resolve`](Self::resolve), with an approval from [`Session::pending`].
    pub fn prompt(&self, prompt: impl Into<Message>) -> AgentRunner {
        self.runner(prompt.into(), Hook::new(self))
    }

    pub(crate) fn runner(&self, prompt: Message, hook: Hook) -> AgentRunner {
        self.agent.prompt(prompt).max_turns(self.max_turns).add_hook(hook)
    }

    /// The turn that answers the last message of `history`, or the approval that it must wait for.
    pub(crate) fn next_turn(&self, history: &mut [Message]) -> Result<Result<Turn, Interrupt>, Error> {
        let [earlier @ .., last @ Message::User { .. }] = history else { return Err(Error::NothingToAnswer) };
        Ok(match approval::waiting_in(&self.session, last) {
            Some(interrupt) => Err(interrupt),
            None => Ok(Turn::new(self, last.clone(), earlier.len())),
        })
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
