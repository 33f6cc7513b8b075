//! Checks that run before and after a tool.

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;

use super::callback::{CALLBACK_TIMEOUT, supervised};
use super::function::decode;
use super::{Ruling, ToolCall, Verdict};
use crate::ToolOutput;

/// A named check on a tool's input or output. Cheap to clone.
///
/// One that panics, takes over 10 seconds or gives the other phase's verdict rejects the call.
///
/// ```
/// # use skills_runtime::{Guardrail, SkillRuntime, SkillSet, Verdict};
/// let redact = Guardrail::output("redact", |_, output| async move {
///     if output.text().contains("BEGIN PRIVATE KEY") { Verdict::reject("that is secret") } else { Verdict::allow() }
/// });
/// let builder = SkillRuntime::builder(&SkillSet::default()).guardrail_for_all(redact);
/// ```
#[derive(Clone)]
pub struct Guardrail(Arc<Named>);

struct Named {
    name: String,
    /// The one tool that it runs for, if it was written for that tool's parameters.
    tool: Option<&'static str>,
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
        Self(Arc::new(Named { name: name.into(), tool: None, check }))
    }

    /// An input guardrail for `tool` alone, which gets the arguments decoded as that tool gets them.
    pub(super) fn typed<A, F>(
        name: &'static str,
        tool: &'static str,
        check: impl Fn(ToolCall, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned,
        F: Future<Output = Verdict> + Send + 'static,
    {
        let check = Check::Input(Box::new(move |call| match decode(call.arguments()) {
            Ok(arguments) => Box::pin(check(call, arguments)),
            // Another function has the tool's name, with other parameters.
            Err(error) => {
                let message = format!("the guardrail `{name}` cannot read the arguments: {error}");
                Box::pin(async { Verdict::reject(message) })
            }
        }));
        Self(Arc::new(Named { name: name.to_owned(), tool: Some(tool), check }))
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
        Self(Arc::new(Named { name: name.into(), tool: None, check }))
    }

    /// What a skill's `governance.guardrails` calls it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn is_input(&self) -> bool {
        matches!(self.0.check, Check::Input(_))
    }

    /// The one tool that it is for, if it is typed.
    pub(crate) fn tool(&self) -> Option<&'static str> {
        self.0.tool
    }

    pub(crate) fn applies_to(&self, tool: &str) -> bool {
        self.0.tool.is_none_or(|own| own == tool)
    }

    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The ruling before the tool runs. An output guardrail always allows here.
    pub(crate) async fn before(&self, call: &ToolCall) -> Ruling {
        let Check::Input(check) = &self.0.check else { return Ruling::Allow };
        match supervised(Some(CALLBACK_TIMEOUT), || check(call.clone())).await {
            Ok(Verdict(Ruling::Replace(_))) => self.broken(&"`replace` is only for output"),
            Ok(Verdict(ruling)) => ruling,
            Err(fault) => self.broken(&fault),
        }
    }

    /// The ruling after the tool has run. An input guardrail always allows here.
    pub(crate) async fn after(&self, call: &ToolCall, output: &ToolOutput) -> Ruling {
        let Check::Output(check) = &self.0.check else { return Ruling::Allow };
        match supervised(Some(CALLBACK_TIMEOUT), || check(call.clone(), output.clone())).await {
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
