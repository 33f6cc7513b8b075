//! Settles a held call. Each step is recorded in the store first, so that only one session anywhere takes it.

use std::borrow::Borrow;

use tracing::Instrument;

use super::execute::Executed;
use super::pipeline::EarlyExit;
use super::trail::Trail;
use super::{EventKind, Interrupt, PendingApproval, Session, SessionRun};
use crate::approval::{Answer, Entry, Question, Record};
use crate::{Decision, ToolOutput};

impl Session {
    /// Settles an approval with a [`Decision`] or a `bool`, and gives the answer to its call.
    ///
    /// An approved call meets all its input guardrails again, and an `ask` that has been approved counts as `allow`.
    /// A session settles one approval at a time, so they see what the one before has done.
    ///
    /// The tool runs at most once. To resolve the call again, from any snapshot or replica, gives the first answer,
    /// or an error output which says that the outcome is unknown if the tool was started and has not answered. An
    /// approval from another conversation gives an error output.
    ///
    /// # Errors
    /// If another guardrail asks for approval, the run has been aborted, or the store fails or does not know the
    /// call. Unless its tool was started, an approved call then stays pending.
    pub async fn resolve(
        &self,
        pending: impl Borrow<PendingApproval>,
        decision: impl Into<Decision>,
    ) -> Result<ToolOutput, Interrupt> {
        let (shown, decision) = (pending.borrow().clone(), decision.into());
        let mut trail = Trail::new(self, Some(shown.id()), shown.tool(), shown.arguments());
        trail.emit(|| EventKind::Decision {
            guardrail: shown.guardrail().to_owned(),
            decision: decision.clone(),
        });
        let span = trail.span.clone();
        let _turn = self.0.settling.lock().await;
        let mut held = HeldCall { session: self, shown: &shown, record: self.record_of(&shown) };
        let result = Box::pin(held.settle(&decision, &mut trail)).instrument(span).await;
        trail.end(result)
    }
}

/// A held call while it is being settled.
pub(super) struct HeldCall<'a> {
    session: &'a Session,
    /// What the person decided on.
    shown: &'a PendingApproval,
    record: Record<'a>,
}

impl HeldCall<'_> {
    async fn settle(&mut self, decision: &Decision, trail: &mut Trail<'_>) -> Result<Executed, EarlyExit> {
        self.open().await?;
        if !decision.is_approved() {
            let answer = self.deny(decision).await?;
            self.session.state().progress.check_running()?;
            return Err(EarlyExit::Denied(answer));
        }
        self.approve(decision).await?;
        let run = self.session.run();
        let (tool, arguments) = (self.shown.tool(), self.shown.arguments().clone());
        let result =
            SessionRun { session: self.session, run: &run }.govern(tool, arguments, trail, Some(self)).await;
        self.record_answer(&result).await?;
        result
    }

    /// Reads the call's record. Fails unless the call is pending in this session.
    async fn open(&mut self) -> Result<(), EarlyExit> {
        let (session, shown) = (self.session, self.shown);
        self.record.read().await.map_err(EarlyExit::store_failed)?;
        let (is_pending, is_ours) = {
            let progress = &session.state().progress;
            let is_pending = progress.pending.iter().any(|pending| pending.id == shown.id);
            (
                is_pending,
                self.record.conversation().is_some_and(|id| progress.conversation.as_deref() == Some(id)),
            )
        };
        if !is_pending {
            let is_settled = is_ours && self.record.open_question().is_none();
            let refusal = "this approval is settled already, or is not of this session";
            return Err(if is_settled { self.catch_up() } else { EarlyExit::Refused(refusal.to_owned()) });
        }
        // The default store is empty after each restart, so it would admit the same call again and again.
        if self.record.last().is_none() && shown.is_legacy && session.settings().approval_store.is_some() {
            self.append(session.held_entry(&shown.id, &shown.question)).await?;
        }
        Ok(())
    }

    /// Records a denial, which wins over an approval whose tool has not started. Gives the answer for the model.
    async fn deny(&mut self, decision: &Decision) -> Result<String, EarlyExit> {
        let (guardrail, Decision { by, reason, .. }) = (self.shown.guardrail(), decision);
        while self.record.open_question().is_some() {
            let denied =
                Entry::Denied { guardrail: guardrail.to_owned(), by: by.clone(), reason: reason.clone() };
            if self.append(denied).await? {
                self.release();
                return Ok(denial(self.shown.tool(), reason.as_deref()));
            }
        }
        if self.record.last().is_some() {
            return Err(self.catch_up());
        }
        // A call that the store does not know can never be approved, so a denial is the only way to be rid of it.
        self.release();
        let answer = denial(self.shown.tool(), reason.as_deref());
        Ok(format!("{answer}\nThere is no record of whether it was approved and run before."))
    }

    /// Records an approval, unless that is done already. Fails if the record does not ask what the person was shown.
    async fn approve(&mut self, decision: &Decision) -> Result<(), EarlyExit> {
        self.session.state().progress.check_running()?;
        while self.record.open_question().is_some_and(|question| question.is_same_as(&self.shown.question)) {
            if matches!(self.record.last(), Some(Entry::Approved { .. })) {
                return Ok(());
            }
            let guardrail = self.shown.guardrail().to_owned();
            self.append(Entry::Approved { guardrail, by: decision.by.clone() }).await?;
        }
        Err(self.catch_up())
    }

    /// Passes if `question` has been approved, and otherwise holds the call again.
    pub(super) async fn ask(&mut self, question: &Question) -> Result<(), EarlyExit> {
        if self.record.is_approved(question) {
            return Ok(());
        }
        self.append(self.session.held_entry(&self.shown.id, question)).await?;
        Err(self.catch_up())
    }

    /// Takes the right to run the tool, which the store gives once.
    pub(super) async fn claim(&mut self) -> Result<(), EarlyExit> {
        if !self.append(Entry::Claimed).await? {
            return Err(self.catch_up());
        }
        self.release();
        Ok(())
    }

    /// Records how the call ended, unless it still waits or someone else has settled it.
    async fn record_answer(&mut self, result: &Result<Executed, EarlyExit>) -> Result<(), EarlyExit> {
        let is_claimed = matches!(self.record.last(), Some(Entry::Claimed));
        let error = |text: &str| Answer::from(&ToolOutput::error(text));
        let answer = match result {
            Ok(executed) => Answer::from(&executed.output),
            Err(EarlyExit::Refused(text) | EarlyExit::Rejected(text)) => error(text),
            Err(EarlyExit::Interrupted(Interrupt::Aborted(_))) if is_claimed => {
                error("a guardrail ended the run after this call had started, so its result is withheld")
            }
            Err(_) => return Ok(()),
        };
        if is_claimed {
            // The tool has run, so the program must get its answer even if the store does not.
            if let Err(cause) = self.record.append(Entry::Answered(answer)).await {
                tracing::warn!(
                    call = self.shown.id,
                    cause,
                    "the approval store has not recorded a call's answer"
                );
            }
        } else if self.append(Entry::Answered(answer)).await? {
            self.release();
        } else {
            return Err(self.catch_up());
        }
        Ok(())
    }

    /// Brings the session in line with the record, and gives how the call stands there.
    fn catch_up(&self) -> EarlyExit {
        let (id, tool) = (&self.shown.id, self.shown.tool());
        if let Some(question) = self.record.open_question() {
            let latest = PendingApproval { question: Box::new(question.clone()), ..self.shown.clone() };
            if let Some(pending) =
                self.session.state().progress.pending.iter_mut().find(|other| other.id == *id)
            {
                pending.clone_from(&latest);
            }
            return EarlyExit::Interrupted(Interrupt::Approval(latest));
        }
        let Some(last) = self.record.last() else {
            return EarlyExit::Interrupted(Interrupt::UnknownCall(id.clone()));
        };
        self.release();
        match last {
            Entry::Answered(answer) => EarlyExit::Repeated(Box::new(answer.into())),
            Entry::Denied { reason, .. } => {
                EarlyExit::Repeated(Box::new(ToolOutput::error(denial(tool, reason.as_deref()))))
            }
            _ => EarlyExit::OutcomeUnknown(format!(
                "`{tool}` was started earlier and has not answered; its outcome is unknown, so check before you \
                 repeat anything that changes data"
            )),
        }
    }

    /// False if someone else has changed the record first.
    async fn append(&mut self, entry: Entry) -> Result<bool, EarlyExit> {
        self.record.append(entry).await.map_err(EarlyExit::store_failed)
    }

    /// Takes the call off the session's list.
    fn release(&self) {
        self.session.state().progress.pending.retain(|pending| pending.id != self.shown.id);
    }
}

fn denial(tool: &str, reason: Option<&str>) -> String {
    let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("approval was denied, so `{tool}` was not run{reason}")
}
