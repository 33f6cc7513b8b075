//! Runs the tool itself, once the guardrails have allowed it.

use super::access::SessionRun;
use super::pipeline::EarlyExit;
use super::route::{Route, Target};
use crate::discovery::arguments::Arguments;
use crate::runtime::builtin::BuiltinCall;
use crate::tool::ToolError;
use crate::tool::callback::{Fault, supervised};
use crate::{Context, ToolCall, ToolOutput};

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

    /// The warning is the first line, and `partial` follows it.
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

impl From<ToolOutput> for Executed {
    fn from(output: ToolOutput) -> Self {
        Self { outcome: if output.is_error() { Outcome::Failed } else { Outcome::Done }, output }
    }
}

impl From<ToolError> for Executed {
    fn from(error: ToolError) -> Self {
        let (text, outcome) = match error {
            ToolError::Malformed(text) => (text, Outcome::Malformed),
            ToolError::Failed(text) => (text, Outcome::Failed),
        };
        Self { output: ToolOutput::error(text), outcome }
    }
}

impl SessionRun<'_> {
    pub(super) async fn execute(self, route: &Route<'_>, call: &ToolCall) -> Result<Executed, EarlyExit> {
        let builtin = if let Target::Builtin(tool, _) = route.target { Some(tool) } else { None };
        let mut prepared = Context::new();
        if let Some(tool) = builtin {
            match tool.prepare(self.builtin_call(route, call, &prepared)).await {
                Ok(made) => prepared = made,
                Err(text) => return Ok(ToolError::Failed(text).into()),
            }
        }
        // Another call may have aborted the run, or spent the budget, while this one waited.
        self.check_open(route)?;
        let builtin_call = self.builtin_call(route, call, &prepared);
        let run = || async {
            match route.target {
                Target::Function(tool) => {
                    Ok(tool.function.start(call.context().clone(), call.arguments())?.await)
                }
                Target::Builtin(tool, _) => tool.run(builtin_call).await,
            }
        };
        Ok(match supervised(route.policy.limits.timeout(), run).await {
            Ok(Ok(output)) => output.into(),
            Ok(Err(error)) => error.into(),
            Err(fault) => {
                let partial =
                    if let Some(tool) = builtin { tool.partial_answer(builtin_call).await } else { None };
                Executed::fault(call.tool(), fault, partial)
            }
        })
    }

    /// Tells a built-in tool that the model will get its result.
    pub(super) async fn finish(self, route: &Route<'_>, call: &ToolCall) -> Result<(), EarlyExit> {
        let Target::Builtin(tool, _) = route.target else { return Ok(()) };
        tool.finish(self.builtin_call(route, call, &Context::new())).await.map_err(EarlyExit::Refused)
    }

    fn builtin_call<'a>(
        &'a self,
        route: &Route<'_>,
        call: &'a ToolCall,
        prepared: &'a Context,
    ) -> BuiltinCall<'a> {
        BuiltinCall {
            session: self,
            arguments: Arguments(call.arguments()),
            timeout: route.policy.limits.timeout(),
            prepared,
        }
    }
}
