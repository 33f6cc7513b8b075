//! Runs the tool itself, once the guardrails have allowed it.

use super::access::SessionRun;
use super::pipeline::EarlyExit;
use super::route::{Route, Target};
use crate::discovery::arguments::Arguments;
use crate::runtime::builtin::BuiltinCall;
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

    fn fault(tool: &str, fault: Fault) -> Self {
        // A panic's message is left out, since it may hold anything.
        let advice = "its outcome is unknown, so check before you repeat anything that changes data";
        Self {
            output: ToolOutput::error(format!("`{tool}` {fault}; {advice}")),
            outcome: Outcome::Fault(fault),
        }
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
        if let Target::Builtin(tool, _) = route.target
            && let Err(text) = tool.prepare(self.builtin_call(route, call)).await
        {
            return Ok(ToolError::Failed(text).into());
        }
        // Another call may have aborted the run, or spent the budget, while this one waited.
        self.check_open(route)?;
        Ok(match supervised(route.policy.limits.timeout(), || self.run_tool(route, call)).await {
            Ok(Ok(text)) => Executed { output: ToolOutput::new(text), outcome: Outcome::Done },
            Ok(Err(error)) => error.into(),
            Err(fault) => Executed::fault(call.tool(), fault),
        })
    }

    /// Tells a built-in tool that the model will get its result.
    pub(super) async fn finish(self, route: &Route<'_>, call: &ToolCall) -> Result<(), EarlyExit> {
        let Target::Builtin(tool, _) = route.target else { return Ok(()) };
        tool.finish(self.builtin_call(route, call)).await.map_err(EarlyExit::Refused)
    }

    async fn run_tool(self, route: &Route<'_>, call: &ToolCall) -> Result<String, ToolError> {
        match route.target {
            Target::Function(tool) => tool
                .function
                .start(call.context().clone(), call.arguments())?
                .await
                .map_err(ToolError::Failed),
            Target::Builtin(tool, _) => tool.run(self.builtin_call(route, call)).await,
        }
    }

    fn builtin_call<'a>(&'a self, route: &Route<'_>, call: &'a ToolCall) -> BuiltinCall<'a> {
        BuiltinCall {
            session: self,
            arguments: Arguments(call.arguments()),
            timeout: route.policy.limits.timeout(),
        }
    }
}
