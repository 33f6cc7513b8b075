//! The span around each call. Arguments and results never go into it.

use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::execute::{Executed, Outcome};
use super::pipeline::EarlyExit;
use super::route::Route;
use super::run::Run;
use super::{Interrupt, Session};
use crate::ToolOutput;
use crate::tool::callback::Fault;

const TARGET: &str = "skills_runtime";

/// Runs a call in its span, and gives its result the form that the program sees.
pub(super) async fn traced(
    call: impl Future<Output = Result<Executed, EarlyExit>>,
) -> Result<ToolOutput, Interrupt> {
    let span = tracing::info_span!(target: TARGET, "tool_call", skill = Empty, tool = Empty, outcome = Empty, duration = Empty);
    let mut record = Record { started: (!span.is_disabled()).then(Instant::now), span, outcome: "dropped" };
    let result = call.instrument(record.span.clone()).await;
    record.outcome = label(&result);
    match result {
        Ok(executed) => Ok(executed.output),
        Err(EarlyExit::Refused(text) | EarlyExit::Rejected(text)) => Ok(ToolOutput::error(text)),
        Err(EarlyExit::Interrupted(interrupt)) => Err(interrupt),
    }
}

/// Only a name that a tool really has is recorded, since a model can put anything in its place.
pub(super) fn record_tool(session: &Session, tool: &str) {
    if is_on() && session.run().tool(tool).is_some() {
        Span::current().record("tool", tool);
    }
}

pub(super) fn record_skill(run: &Run, route: &Route<'_>) {
    if is_on() {
        Span::current()
            .record("skill", route.skills.first().map(|&position| run.registry.skill(position).name()));
    }
}

fn is_on() -> bool {
    tracing::span_enabled!(target: TARGET, tracing::Level::INFO)
}

/// Completes the span, even if the call is dropped.
struct Record {
    span: Span,
    started: Option<Instant>,
    outcome: &'static str,
}

impl Drop for Record {
    fn drop(&mut self) {
        if let Some(started) = self.started {
            self.span
                .record("outcome", self.outcome)
                .record("duration", tracing::field::debug(started.elapsed()));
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
        Err(EarlyExit::Interrupted(Interrupt::Approval(_))) => "approval",
        Err(EarlyExit::Interrupted(Interrupt::Aborted(_))) => "aborted",
    }
}
