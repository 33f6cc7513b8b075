//! What a call leaves behind: its events, and its `tracing` span, into which arguments and results never go.

use std::panic::{self, AssertUnwindSafe};

use serde_json::Value;
use tokio::time::Instant;
use tracing::Span;
use tracing::field::Empty;

use super::execute::{Executed, Outcome};
use super::pipeline::EarlyExit;
use super::{Event, EventKind, Interrupt, Session};
use crate::tool::Ruling;
use crate::tool::callback::Fault;
use crate::{Context, Guardrail, ToolOutput};

/// The trail of one `call` or `resolve`. It is completed even if that is dropped.
pub(super) struct Trail<'a> {
    session: &'a Session,
    /// The session's context, with the call's id.
    pub(super) context: Context,
    pub(super) span: Span,
    started: Option<Instant>,
    /// What the call's events have in common. `None` if no hook wants them.
    event: Option<Box<Event>>,
    has_ended: bool,
}

impl<'a> Trail<'a> {
    /// `id` is that of a call that was held.
    pub(super) fn new(session: &'a Session, id: Option<&str>, tool: &str, arguments: &Value) -> Self {
        let span = tracing::info_span!(target: "skills_runtime", "tool_call", skill = Empty, tool = Empty, outcome = Empty, duration = Empty);
        let started = (!span.is_disabled()).then(Instant::now);
        // Only a name that a tool really has is logged, since a model can put anything in its place.
        if started.is_some() && session.run().tool(tool).is_some() {
            span.record("tool", tool);
        }
        let context = session.context().for_call(id);
        let event = (!session.settings().event_hooks.is_empty()).then(|| {
            Box::new(Event {
                id: context.call_id().unwrap_or_default().to_owned(),
                caller: context.caller_id(),
                tool: tool.to_owned(),
                skill: None,
                arguments: arguments.clone(),
                kind: EventKind::Start,
            })
        });
        Self { session, context, span, started, event, has_ended: false }
    }

    pub(super) fn set_skill(&mut self, skill: &str) {
        if self.started.is_some() {
            self.span.record("skill", skill);
        }
        if let Some(event) = &mut self.event {
            event.skill = Some(skill.to_owned());
        }
    }

    pub(super) fn set_arguments(&mut self, arguments: &Value) {
        if let Some(event) = &mut self.event {
            event.arguments.clone_from(arguments);
        }
    }

    pub(super) fn emit(&mut self, kind: impl FnOnce() -> EventKind) {
        let Some(event) = &mut self.event else { return };
        event.kind = kind();
        for hook in &self.session.settings().event_hooks {
            if panic::catch_unwind(AssertUnwindSafe(|| hook(&self.context, event))).is_err() {
                tracing::warn!(call = event.id, "the `on_event` hook panicked");
            }
        }
    }

    pub(super) fn emit_verdict(&mut self, guardrail: &Guardrail, ruling: &Ruling) {
        self.emit(|| {
            let (verdict, message) = ruling.parts();
            EventKind::Verdict {
                guardrail: guardrail.name().to_owned(),
                phase: if guardrail.is_input() { "input" } else { "output" },
                verdict,
                message: message.map(str::to_owned),
            }
        });
    }

    /// Notes how the call ended, and gives its result the form that the program sees.
    pub(super) fn end(mut self, result: Result<Executed, EarlyExit>) -> Result<ToolOutput, Interrupt> {
        let outcome = label(&result);
        let result = result.map_or_else(EarlyExit::into_answer, |executed| Ok(executed.output));
        self.complete(outcome, || result.as_ref().map_or_else(Interrupt::to_string, ToolOutput::to_string));
        result
    }

    fn complete(&mut self, outcome: &'static str, text: impl FnOnce() -> String) {
        self.has_ended = true;
        if let Some(started) = self.started {
            self.span.record("outcome", outcome).record("duration", tracing::field::debug(started.elapsed()));
        }
        self.emit(|| EventKind::Outcome { outcome, text: text() });
    }
}

impl Drop for Trail<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            self.complete("dropped", String::new);
        }
    }
}

fn label(result: &Result<Executed, EarlyExit>) -> &'static str {
    match result.as_ref().map(|executed| executed.outcome) {
        Ok(Outcome::Done) => "ok",
        Ok(Outcome::Malformed) => "malformed",
        Ok(Outcome::Failed) => "error",
        Ok(Outcome::Fault(Fault::Panicked)) => "panic",
        Ok(Outcome::Fault(Fault::TimedOut(_))) => "timeout",
        Err(EarlyExit::Refused(_)) => "refused",
        Err(EarlyExit::Rejected(_)) => "rejected",
        Err(EarlyExit::Denied(_)) => "denied",
        Err(EarlyExit::Repeated(_)) => "repeated",
        Err(EarlyExit::OutcomeUnknown(_)) => "unknown",
        Err(EarlyExit::Interrupted(Interrupt::Approval(_))) => "approval",
        Err(EarlyExit::Interrupted(Interrupt::Aborted(_))) => "aborted",
        Err(EarlyExit::Interrupted(Interrupt::UnknownCall(_) | Interrupt::StoreFailed(_))) => "unrecorded",
    }
}
