//! The turns of a conversation.

use std::fmt;

use rig_agent::{Agent, AgentRunner};
use rig_core::message::Message;
use skills_runtime::{Interrupt, PendingApproval, Session, ToolOutput};

use crate::hook::Hook;
use crate::interrupts::{CUT_SHORT, Interrupts, placeholder};
use crate::tools::Registry;
use crate::{Error, Reply, history};

/// A rig agent for one conversation, whose prompt and tools come from a [`Session`] before each model call.
///
/// Made by [`build_with_skills`](crate::BuildWithSkills::build_with_skills). It holds no state of its own: to go
/// on elsewhere, store the history and [`Session::snapshot`], and build another.
pub struct SkillAgent {
    agent: Agent,
    session: Session,
    registry: Registry,
}

impl SkillAgent {
    pub(crate) fn new(agent: Agent, session: Session) -> Self {
        Self { registry: Registry::new(agent.tool_server_handle().clone()), agent, session }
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
        self.run(prompt.into(), history.len(), history).await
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
        let (position, interrupt) = self.settle(pending, approved, history).await?;
        let results = &mut history[position];
        let next = self.session.pending().into_iter().find(|next| history::waiting(results, next).is_some());
        if let Some(interrupt) = interrupt.or(next.map(Interrupt::Approval)) {
            return Ok(Reply::Interrupted(interrupt));
        }
        if position + 1 < history.len() {
            // The result itself stays out of this message, where it would have the user's authority.
            let note = format!("The earlier call of `{}` no longer waits. Read its result.", pending.tool());
            return self.chat(note, history).await;
        }
        self.run(history[position].clone(), position, history).await
    }

    /// One user turn as rig's own runner, for streaming and for options of one run. Run one at a time.
    ///
    /// An interrupt ends it with `PromptError::Cancelled`, or `MaxTurns` on the last model call allowed. Their
    /// `chat_history` suits [`resolve`](Self::resolve), and [`Session::pending`] has the approvals.
    pub fn prompt(&self, prompt: impl Into<Message>) -> AgentRunner {
        self.agent.prompt(prompt).add_hook(self.hook())
    }

    fn hook(&self) -> Hook {
        Hook::new(self.session.clone(), self.registry.clone())
    }

    /// Runs `prompt` after the first `kept` messages of `history`. The run's messages replace the rest.
    async fn run(&self, prompt: Message, kept: usize, history: &mut Vec<Message>) -> Result<Reply, Error> {
        let hook = self.hook();
        let runner =
            self.agent.prompt(prompt).history(history[..kept].iter().cloned()).add_hook(hook.clone());
        let outcome = Box::pin(runner.run()).await;

        let mut messages = hook.take_messages();
        // A run that stopped mid-batch lost the batch's results, placeholders included, so no approval can be
        // resolved.
        let was_cut_short = history::close(&mut messages);
        if !messages.is_empty() {
            history.splice(kept.., messages);
        }
        match (outcome, hook.interrupts.get()) {
            (Ok(response), _) => Ok(Reply::Answer(Box::new(response))),
            (Err(_), Some(interrupt)) if !was_cut_short => Ok(Reply::Interrupted(interrupt)),
            (Err(error), _) => Err(Error::Prompt(Box::new(error))),
        }
    }

    /// Makes or denies the held call. Gives the position of its result's message, and any further interrupt.
    async fn settle(
        &self,
        pending: &PendingApproval,
        approved: bool,
        history: &mut [Message],
    ) -> Result<(usize, Option<Interrupt>), Error> {
        let is_pending = || self.session.pending().contains(pending);
        // Take the first match: a later result with the same text can only be a tool's copy of the placeholder.
        let (position, result) = history
            .iter_mut()
            .enumerate()
            .find_map(|(position, message)| Some((position, history::waiting(message, pending)?)))
            .filter(|_| is_pending())
            .ok_or_else(|| Error::NotWaiting(pending.id().to_owned()))?;

        // If this future is dropped while the tool runs, the history must not say that it has not.
        history::rewrite(result, &ToolOutput::error(CUT_SHORT));
        let interrupts = Interrupts::default();
        let answer = interrupts.answer(self.session.resolve(pending, approved).await);
        // In an aborted run, an approved call goes on waiting.
        history::rewrite(
            result,
            &if is_pending() { ToolOutput::error(placeholder(pending)) } else { answer },
        );
        Ok((position, interrupts.get()))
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
