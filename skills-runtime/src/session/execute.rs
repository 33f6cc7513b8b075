//! Runs the tool itself, once the guardrails have allowed it.

use super::EventKind;
use super::access::SessionRun;
use super::pipeline::EarlyExit;
use super::resolve::HeldCall;
use super::route::{Route, Target};
use super::trail::Trail;
use crate::builtin::{BuiltinCall, Definition};
use crate::discovery::arguments::Arguments;
use crate::tool::ToolError;
use crate::tool::callback::{Fault, supervised};
use crate::{ToolCall, ToolOutput};

/// A tool's answer, and how it came about.
pub(super) struct Executed {
    pub(super) output: ToolOutput,
    pub(super) outcome: Outcome,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Outcome {
    Done,
    Malformed,
    Failed,
    Fault(Fault),
}

impl Executed {
    pub(super) fn is_failure(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::Fault(_))
    }

    /// A warning that the outcome is unknown, on one line, followed by whatever the tool had produced.
    fn fault(tool: &str, fault: Fault, partial: Option<ToolOutput>) -> Self {
        // A panic's message is left out, since it may hold anything.
        let advice = "its outcome is unknown, so check before you repeat anything that changes data";
        let warning = format!("`{tool}` {fault}; {advice}");
        let output = match partial {
            Some(partial) => ToolOutput { text: format!("{warning}\n{partial}"), is_error: true, ..partial },
            None => ToolOutput::error(warning),
        };
        Self { output, outcome: Outcome::Fault(fault) }
    }
}

impl From<Result<ToolOutput, ToolError>> for Executed {
    fn from(result: Result<ToolOutput, ToolError>) -> Self {
        let (output, outcome) = match result {
            Ok(output) if output.is_error() => (output, Outcome::Failed),
            Ok(output) => (output, Outcome::Done),
            Err(ToolError::Malformed(text)) => (ToolOutput::error(text), Outcome::Malformed),
            Err(ToolError::Failed(text)) => (ToolOutput::error(text), Outcome::Failed),
        };
        Self { output, outcome }
    }
}

impl SessionRun<'_> {
    /// Runs the tool under its timeout.
    pub(super) async fn execute(
        self,
        route: &Route<'_>,
        call: &ToolCall,
        trail: &mut Trail<'_>,
        held: Option<&mut HeldCall<'_>>,
    ) -> Result<Executed, EarlyExit> {
        let timeout = route.policy.limits.timeout();
        match route.target {
            Target::Function(tool) => {
                self.start(route, trail, held).await?;
                let run =
                    || async { Ok(tool.function.start(call.context().clone(), call.arguments())?.await) };
                let result = supervised(timeout, run).await;
                Ok(result.map_or_else(|fault| Executed::fault(call.tool(), fault, None), Executed::from))
            }
            Target::Builtin(&Definition { tool, .. }) => {
                let mut builtin = BuiltinCall {
                    session: self,
                    arguments: Arguments(call.arguments()),
                    #[cfg(feature = "scripts")]
                    timeout,
                    #[cfg(feature = "scripts")]
                    prepared: None,
                };
                if let Err(text) = tool.prepare(&mut builtin).await {
                    return Ok(Err(ToolError::Failed(text)).into());
                }
                self.start(route, trail, held).await?;
                Ok(match supervised(timeout, || tool.run(&builtin)).await {
                    Ok(result) => result.into(),
                    Err(fault) => Executed::fault(call.tool(), fault, tool.partial_answer(&builtin).await),
                })
            }
        }
    }

    /// The last step before the tool runs. The route is checked once more, since another call may have aborted the
    /// run or spent the failure budget while this one waited.
    async fn start(
        self,
        route: &Route<'_>,
        trail: &mut Trail<'_>,
        held: Option<&mut HeldCall<'_>>,
    ) -> Result<(), EarlyExit> {
        self.check_open(route)?;
        if let Some(held) = held {
            Box::pin(held.claim()).await?;
        }
        trail.emit(|| EventKind::Start);
        Ok(())
    }
}
