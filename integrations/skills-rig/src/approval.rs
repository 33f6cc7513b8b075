//! Settles an approval in the session and in the history.

use rig_core::message::{Message, ToolResult};
use skills_runtime::{Interrupt, PendingApproval, ToolOutput};

use crate::interrupts::{CUT_SHORT, Interrupts, placeholder};
use crate::turn::Turn;
use crate::{Error, SkillAgent, history};

pub(crate) struct Settled {
    /// What now stands in the place of the call's placeholder.
    pub(crate) result: ToolResult,
    /// How the conversation goes on, unless it is interrupted again.
    pub(crate) next: Result<Turn, Interrupt>,
}

/// Makes or denies the held call, and puts its result in `history`.
pub(crate) async fn settle(
    agent: &SkillAgent,
    pending: &PendingApproval,
    approved: bool,
    history: &mut [Message],
) -> Result<Settled, Error> {
    let session = agent.session();
    let is_pending = || session.pending().contains(pending);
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
    let answer = interrupts.answer(session.resolve(pending, approved).await);
    // In an aborted run, an approved call goes on waiting.
    let answer = if is_pending() { ToolOutput::error(placeholder(pending)) } else { answer };
    history::rewrite(result, &answer);
    let result = result.clone();

    let batch = &mut history[position];
    let waiting = session.pending().into_iter().find(|other| history::waiting(batch, other).is_some());
    let next = match interrupts.get().or(waiting.map(Interrupt::Approval)) {
        Some(interrupt) => Err(interrupt),
        None if position + 1 == history.len() => Ok(Turn::new(agent, history[position].clone(), position)),
        None => {
            // The result itself stays out of this message, where it would have the user's authority.
            let note = format!("The earlier call of `{}` no longer waits. Read its result.", pending.tool());
            Ok(Turn::new(agent, note.into(), history.len()))
        }
    };
    Ok(Settled { result, next })
}
