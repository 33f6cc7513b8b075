//! The steps of a call, in their order.

use std::ptr;

use serde_json::Value;
use tracing::Instrument;

use super::access::SessionRun;
use super::approval::distinct_name;
use super::execute::{Executed, Outcome};
use super::normalize::Validity;
use super::resolve::HeldCall;
use super::route::{Route, Target};
use super::trail::Trail;
use super::truncate::truncate;
use super::{Interrupt, Progress, Session};
use crate::approval::Question;
use crate::discovery::arguments::Arguments;
use crate::tool::{Ruling, ToolError};
use crate::{Guardrail, ToolCall, ToolOutput};

/// How a call ends other than with the tool's own answer.
pub(super) enum EarlyExit {
    /// The session would not make the call.
    Refused(String),
    /// A guardrail answered instead.
    Rejected(String),
    /// A person denied it.
    Denied(String),
    /// It was settled earlier, with this answer.
    Repeated(Box<ToolOutput>),
    /// Its tool was started earlier, and no answer is recorded.
    OutcomeUnknown(String),
    Interrupted(Interrupt),
}

impl EarlyExit {
    pub(super) fn store_failed(cause: String) -> Self {
        Self::Interrupted(Interrupt::StoreFailed(cause))
    }

    pub(super) fn into_answer(self) -> Result<ToolOutput, Interrupt> {
        match self {
            Self::Refused(text) | Self::Rejected(text) | Self::Denied(text) | Self::OutcomeUnknown(text) => {
                Ok(ToolOutput::error(text))
            }
            Self::Repeated(output) => Ok(*output),
            Self::Interrupted(interrupt) => Err(interrupt),
        }
    }
}

impl Progress {
    pub(super) fn check_running(&self) -> Result<(), EarlyExit> {
        self.aborted
            .clone()
            .map_or(Ok(()), |message| Err(EarlyExit::Interrupted(Interrupt::Aborted(message))))
    }
}

impl Session {
    /// Makes a call for the model. In order, it:
    ///
    /// 1. refuses a tool that is not offered, arguments that are not an object, and a spent failure budget;
    /// 2. brings the arguments to one spelling, checks them against the schema, and activates the tool's skills;
    /// 3. unless they are malformed, runs the input guardrails: those for all tools, the skills', the tool's own;
    /// 4. runs the tool, under its timeout;
    /// 5. counts an error, a timeout or a panic against the budget;
    /// 6. runs the output guardrails in the same order, on the whole output;
    /// 7. cuts the output to its limit.
    ///
    /// Refusals, rejections and failures are outputs with [`is_error`](ToolOutput::is_error), for the model to
    /// read. Dropping the future stops an async tool, counts as no failure, and leaves the session usable.
    ///
    /// Before the first guardrail, the arguments are brought to one spelling:
    ///
    /// | The model sent | The guardrail and the tool get |
    /// |---|---|
    /// | A list or an object as a string of JSON, where the schema wants one | The list or the object |
    /// | `null` for an optional argument whose type has no null | No such argument |
    /// | To a built-in tool: another kit's name for an argument, or `"2"` and `"true"` | Our name, and `2` and `true` |
    /// | To a built-in tool: a skill, tag, checklist item or path in another spelling | The real name, or the plain path |
    ///
    /// A serde alias counts as an unknown argument. A value of an untagged enum must keep the bounds of the variant that
    /// serde will choose.
    ///
    /// # Errors
    /// If a guardrail asks for approval or has aborted the run, or the store cannot record a call that is to be held.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<ToolOutput, Interrupt> {
        let (mut trail, run) = (Trail::new(self, None, tool, &arguments), self.run());
        let span = trail.span.clone();
        let session = SessionRun { session: self, run: &run };
        let result = session.govern(tool, arguments, &mut trail, None).instrument(span).await;
        trail.end(result)
    }
}

impl SessionRun<'_> {
    /// `held` is set for a call that was held and is now approved.
    pub(super) async fn govern(
        self,
        tool: &str,
        mut arguments: Value,
        trail: &mut Trail<'_>,
        mut held: Option<&mut HeldCall<'_>>,
    ) -> Result<Executed, EarlyExit> {
        let Self { session, run } = self;
        self.check_running()?;
        let mut route = session.state().route(run, session.settings(), tool).map_err(EarlyExit::Refused)?;
        let validity = self.normalize(&mut route, &mut arguments).await.map_err(EarlyExit::Refused)?;
        if let Some(&skill) = route.skills.first() {
            trail.set_skill(run.registry.skill(skill).name());
        }
        self.check_open(&route)?;
        for &skill in &route.skills {
            session
                .activate_at(run, skill, true)
                .await
                .map_err(|error| EarlyExit::Refused(error.for_model()))?;
        }

        let call = ToolCall::new(tool, arguments, trail.context.clone());
        let mut executed = match validity {
            Validity::Malformed(answer) => Err(ToolError::Malformed(answer)).into(),
            Validity::Valid => {
                trail.set_arguments(call.arguments());
                self.guard_input(&call, &route.policy.guardrails, trail, held.as_deref_mut()).await?;
                self.execute(&route, &call, trail, held).await?
            }
        };
        if executed.is_failure() {
            self.count_failure(&route);
        }
        self.guard_output(&call, &route.policy.guardrails, &mut executed.output, trail).await?;
        if let (Outcome::Done, Target::Builtin(builtin)) = (executed.outcome, route.target) {
            builtin.tool.finish(self, Arguments(call.arguments())).map_err(EarlyExit::Refused)?;
        }
        if let Some(tokens) = route.policy.limits.max_result_tokens() {
            let text = &mut executed.output.text;
            // The warning that an outcome is unknown must arrive whole.
            let is_fault = matches!(executed.outcome, Outcome::Fault(_));
            let mut rest = text.split_off(if is_fault { text.find('\n').unwrap_or(text.len()) } else { 0 });
            truncate(&mut rest, tokens, route.target.kept(), &session.settings().budget.counter);
            text.push_str(&rest);
        }
        Ok(executed)
    }

    /// Fails if the call's own run has been aborted, even if another has begun, or if the current one has.
    fn check_running(&self) -> Result<(), EarlyExit> {
        match self.run.aborted.get() {
            Some(message) => Err(EarlyExit::Interrupted(Interrupt::Aborted(message.clone()))),
            None => self.session.state().progress.check_running(),
        }
    }

    pub(super) fn check_open(&self, route: &Route<'_>) -> Result<(), EarlyExit> {
        self.check_running()?;
        if self.session.state().progress.has_spent(&route.budget, &route.policy) {
            let tool = &route.tool.name;
            return Err(EarlyExit::Refused(format!(
                "`{tool}` has failed too often, and is withdrawn for this turn"
            )));
        }
        Ok(())
    }

    async fn guard_input(
        &self,
        call: &ToolCall,
        chain: &[Guardrail],
        trail: &mut Trail<'_>,
        mut held: Option<&mut HeldCall<'_>>,
    ) -> Result<(), EarlyExit> {
        let inputs =
            || chain.iter().filter(|guardrail| guardrail.is_input() && guardrail.applies_to(call.tool()));
        for (index, guardrail) in inputs().enumerate() {
            let ruling = guardrail.before(call).await;
            trail.emit_verdict(guardrail, &ruling);
            // Another call may have aborted the run meanwhile, and then this one must not be held for approval.
            self.check_running()?;
            let Ruling::Ask(reason) = ruling else {
                self.apply(ruling)?;
                continue;
            };
            let question = Question {
                tool: call.tool().to_owned(),
                arguments: call.arguments().clone(),
                guardrail: distinct_name(guardrail.name(), inputs().take(index).map(Guardrail::name)),
                reason,
            };
            // Boxed, like all that reaches the store, so that other calls have a small future.
            match &mut held {
                Some(held) => Box::pin(held.ask(&question)).await?,
                None => return Err(Box::pin(self.session.hold(call.id(), question)).await),
            }
        }
        Ok(())
    }

    async fn guard_output(
        &self,
        call: &ToolCall,
        chain: &[Guardrail],
        output: &mut ToolOutput,
        trail: &mut Trail<'_>,
    ) -> Result<(), EarlyExit> {
        for guardrail in chain.iter().filter(|guardrail| !guardrail.is_input()) {
            let ruling = guardrail.after(call, output).await;
            trail.emit_verdict(guardrail, &ruling);
            match ruling {
                // Images and files go with the text that is replaced.
                Ruling::Replace(text) => {
                    *output = ToolOutput { is_error: output.is_error, ..ToolOutput::new(text) }
                }
                ruling => self.apply(ruling)?,
            }
        }
        Ok(())
    }

    /// Acts on a ruling that means the same in both phases.
    fn apply(&self, ruling: Ruling) -> Result<(), EarlyExit> {
        match ruling {
            Ruling::Allow => Ok(()),
            Ruling::Abort(message) => {
                let first = self.run.aborted.get_or_init(|| message.clone());
                self.update_run(|progress| _ = progress.aborted.get_or_insert_with(|| first.clone()));
                Err(EarlyExit::Interrupted(Interrupt::Aborted(message)))
            }
            Ruling::Reject(message) | Ruling::Ask(message) | Ruling::Replace(message) => {
                Err(EarlyExit::Rejected(message))
            }
        }
    }

    fn count_failure(&self, route: &Route<'_>) {
        if route.policy.limits.max_retries().is_some() {
            self.update_run(|progress| {
                let failures = progress.failures.entry(route.budget.to_string()).or_default();
                *failures = failures.saturating_add(1);
            });
        }
    }

    /// Does nothing once the session has begun another run: a call affects only the run that it started in.
    fn update_run(&self, update: impl FnOnce(&mut Progress)) {
        let mut state = self.session.state();
        if ptr::eq(self.run, &raw const *state.run) {
            update(&mut state.progress);
        }
    }
}
