//! Checks that run before and after a tool.

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::Context;
use super::isolate::{PATIENCE, isolated};
use crate::{ToolOutput, ToolSpec};

/// A named check on a tool's input or output. Cheap to clone.
///
/// One that panics, takes over 10 seconds or gives the other phase's verdict rejects the call.
#[derive(Clone)]
pub struct Guardrail(Arc<Named>);

struct Named {
    name: String,
    check: Check,
}

enum Check {
    Input(Box<dyn Fn(ToolCall) -> BoxFuture<'static, Verdict> + Send + Sync>),
    Output(Box<dyn Fn(ToolCall, ToolOutput) -> BoxFuture<'static, Verdict> + Send + Sync>),
}

impl Guardrail {
    /// A guardrail that sees the arguments before the tool runs.
    pub fn input<F>(name: impl Into<String>, check: impl Fn(ToolCall) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Verdict> + Send + 'static,
    {
        let check = Check::Input(Box::new(move |call| Box::pin(check(call))));
        Self(Arc::new(Named { name: name.into(), check }))
    }

    /// A guardrail that sees the whole output, be it an error, before it is cut to size.
    pub fn output<F>(
        name: impl Into<String>,
        check: impl Fn(ToolCall, ToolOutput) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Verdict> + Send + 'static,
    {
        let check = Check::Output(Box::new(move |call, output| Box::pin(check(call, output))));
        Self(Arc::new(Named { name: name.into(), check }))
    }

    /// What a skill's `governance.guardrails` calls it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(super) fn is_input(&self) -> bool {
        matches!(self.0.check, Check::Input(_))
    }

    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The ruling before the tool runs. A guardrail on output has no objection yet.
    pub(super) async fn before(&self, call: &ToolCall) -> Ruling {
        let Check::Input(check) = &self.0.check else { return Ruling::Allow };
        match isolated(Some(PATIENCE), || check(call.clone())).await {
            Ok(Verdict(Ruling::Replace(_))) => self.broken(&"`replace` is only for output"),
            Ok(Verdict(ruling)) => ruling,
            Err(fault) => self.broken(&fault),
        }
    }

    /// The ruling after the tool has run. A guardrail on input has had its say.
    pub(super) async fn after(&self, call: &ToolCall, output: &ToolOutput) -> Ruling {
        let Check::Output(check) = &self.0.check else { return Ruling::Allow };
        match isolated(Some(PATIENCE), || check(call.clone(), output.clone())).await {
            Ok(Verdict(Ruling::Ask(_))) => self.broken(&"`ask` is only for input"),
            Ok(Verdict(ruling)) => ruling,
            Err(fault) => self.broken(&fault),
        }
    }

    fn broken(&self, cause: &dyn fmt::Debug) -> Ruling {
        tracing::warn!(guardrail = self.name(), ?cause, "a guardrail failed, so it rejects");
        let effect = if self.is_input() { "the tool was not run" } else { "the tool's result is withheld" };
        Ruling::Reject(format!("the guardrail `{}` failed, so {effect}", self.name()))
    }
}

impl fmt::Debug for Guardrail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phase = if self.is_input() { "input" } else { "output" };
        f.debug_struct("Guardrail").field("name", &self.name()).field("phase", &phase).finish()
    }
}

/// What a [`Guardrail`] decides.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Verdict(Ruling);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Ruling {
    Allow,
    Reject(String),
    Replace(String),
    Ask(String),
    Abort(String),
}

impl Verdict {
    /// Goes on to the next guardrail.
    pub fn allow() -> Self {
        Self(Ruling::Allow)
    }

    /// Ends the call, and answers the model with `message` as an error.
    pub fn reject(message: impl Into<String>) -> Self {
        Self(Ruling::Reject(message.into()))
    }

    /// On output: goes on with `text` in the output's place.
    pub fn replace(text: impl Into<String>) -> Self {
        Self(Ruling::Replace(text.into()))
    }

    /// On input: holds the call, and gives the program [`Interrupt::Approval`](crate::Interrupt::Approval).
    pub fn ask(reason: impl Into<String>) -> Self {
        Self(Ruling::Ask(reason.into()))
    }

    /// Gives [`Interrupt::Aborted`](crate::Interrupt::Aborted) to this call and, until the next run, to every
    /// call whose tool has not started.
    pub fn abort(message: impl Into<String>) -> Self {
        Self(Ruling::Abort(message.into()))
    }
}

/// A call, as a [`Guardrail`] sees it. Cheap to clone.
#[derive(Debug, Clone)]
pub struct ToolCall(Arc<(ToolSpec, Value, Context)>);

impl ToolCall {
    pub(super) fn new(spec: ToolSpec, arguments: Value, context: Context) -> Self {
        Self(Arc::new((spec, arguments, context)))
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        self.0.0.name()
    }

    /// The arguments: always an object, but not yet checked against the tool's schema.
    pub fn arguments(&self) -> &Value {
        &self.0.1
    }

    /// The session's context.
    pub fn context(&self) -> &Context {
        &self.0.2
    }
}
