//! Settles an approval in the session and in the history.

use rig_core::message::{Message, ToolResult};
use skills_runtime::{Decision, Interrupt, PendingApproval, Session, ToolOutput};

use crate::interrupts::{Interrupts, in_progress, placeholder};
use crate::{Error, history};

pub(crate) struct Settled {
    /// What now stands in the place of the call's placeholder.
    pub(crate) result: ToolResult,
    /// What keeps the model from being called, if anything does.
    pub(crate) interrupt: Option<Interrupt>,
}

/// Makes or denies the held call, and puts its result in `history`.
pub(crate) async fn settle(
    session: &Session,
    pending: &PendingApproval,
    decision: Decision,
    history: &mut Vec<Message>,
) -> Result<Settled, Error> {
    let is_pending = || session.pending().iter().any(|other| other.id() == pending.id());
    // Take the first match: a later result with the same text can only be a tool's copy of the placeholder.
    let (position, result) = history
        .iter_mut()
        .enumerate()
        .find_map(|(position, message)| Some((position, history::waiting(message, pending)?)))
        .filter(|_| is_pending())
        .ok_or_else(|| Error::NotWaiting(pending.id().to_owned()))?;

    // If this future is dropped while the tool runs, the history must not say that it has not.
    history::rewrite(result, &ToolOutput::error(in_progress(pending)));
    let interrupts = Interrupts::default();
    let answer = interrupts.answer(session.resolve(pending, decision).await);
    // An approved call goes on waiting if the run is aborted, or the store has failed.
    let answer = if is_pending() { ToolOutput::error(placeholder(pending)) } else { answer };
    history::rewrite(result, &answer);
    let result = result.clone();

    let interrupt = interrupts.get().or_else(|| waiting_in(session, &mut history[position]));
    if interrupt.is_none() && position + 1 < history.len() {
        // The result itself stays out of this message, where it would have the user's authority.
        let note = format!("The earlier call of `{}` no longer waits. Read its result.", pending.tool());
        history.push(note.into());
    }
    Ok(Settled { result, interrupt })
}

/// The oldest approval that a call of `batch` waits for.
pub(crate) fn waiting_in(session: &Session, batch: &mut Message) -> Option<Interrupt> {
    let mut pending = session.pending().into_iter();
    pending.find(|pending| history::waiting(batch, pending).is_some()).map(Interrupt::Approval)
}
