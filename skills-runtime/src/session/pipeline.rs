//! The steps of a call, in their order.

use std::ptr;

use serde_json::Value;

use super::access::SessionRun;
use super::execute::{Executed, Outcome};
use super::route::Route;
use super::truncate::truncate;
use super::{Interrupt, Progress, Session, trace};
use crate::tool::Decision;
use crate::{Guardrail, ToolCall, ToolOutput};

/// How a call ends other than with the tool's own answer.
pub(super) enum EarlyExit {
    /// The session would not make the call.
    Refused(String),
    /// A guardrail answered instead.
    Rejected(String),
    Interrupted(Interrupt),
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
    /// 2. activates the skills that list the tool;
    /// 3. runs the input guardrails: those for all tools, then the skills', then the tool's own;
    /// 4. decodes the arguments and runs the tool, under its timeout;
    /// 5. counts an error, a timeout or a panic against the budget;
    /// 6. runs the output guardrails in the same order, on the whole output;
    /// 7. cuts the output to its limit.
    ///
    /// Refusals, rejections and failures are outputs with [`is_error`](ToolOutput::is_error), for the model to
    /// read. Dropping the future stops an async tool, counts as no failure, and leaves the session usable.
    ///
    /// # Errors
    /// If a guardrail asks for approval, or has aborted the run.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<ToolOutput, Interrupt> {
        trace::traced(self.govern(tool, arguments, &[])).await
    }

    /// `passed` names the input guardrails that already ran, before the call was held for approval.
    pub(super) async fn govern(
        &self,
        tool: &str,
        arguments: Value,
        passed: &[String],
    ) -> Result<Executed, EarlyExit> {
        trace::record_tool(self, tool);
        SessionRun { session: self, run: &self.run() }.govern(tool, arguments, passed).await
    }
}

impl SessionRun<'_> {
    async fn govern(
        self,
        tool: &str,
        mut arguments: Value,
        passed: &[String],
    ) -> Result<Executed, EarlyExit> {
        let Self { session, run } = self;
        session.state().progress.check_running()?;
        let route = self.route(tool, &mut arguments).await.map_err(EarlyExit::Refused)?;
        trace::record_skill(run, &route);
        self.check_open(&route)?;
        for &skill in &route.skills {
            session
                .activate_at(run, skill, true)
                .await
                .map_err(|error| EarlyExit::Refused(error.for_model()))?;
        }

        let call = ToolCall::new(route.tool.spec.clone(), arguments, session.context().clone());
        self.guard_input(&call, &route.policy.guardrails, passed).await?;
        let mut executed = self.execute(&route, &call).await?;
        if executed.is_failure() {
            self.count_failure(&route);
        }
        self.guard_output(&call, &route.policy.guardrails, &mut executed.output).await?;
        if matches!(executed.outcome, Outcome::Done) {
            self.finish(&route, &call).await?;
        }
        // The warning that an outcome is unknown must arrive whole.
        if let Some(tokens) = route.policy.limits.max_result_tokens()
            && !matches!(executed.outcome, Outcome::Fault(_))
        {
            truncate(&mut executed.output.text, tokens, &session.settings().budget.counter);
        }
        Ok(executed)
    }

    pub(super) fn check_open(&self, route: &Route<'_>) -> Result<(), EarlyExit> {
        let progress = &self.session.state().progress;
        progress.check_running()?;
        if progress.has_spent(&route.budget, &route.policy) {
            let tool = route.tool.spec.name();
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
        passed: &[String],
    ) -> Result<(), EarlyExit> {
        let inputs = || chain.iter().filter(|guardrail| guardrail.is_input());
        let done = inputs().zip(passed).take_while(|(guardrail, name)| guardrail.name() == *name).count();
        for (index, guardrail) in inputs().enumerate().skip(done) {
            let decision = guardrail.before(call).await;
            // Another call may have aborted the run meanwhile, and then this one must not be held for approval.
            self.session.state().progress.check_running()?;
            match decision {
                Decision::Ask(reason) => {
                    return Err(EarlyExit::Interrupted(self.session.hold(
                        call,
                        reason,
                        inputs().take(index + 1),
                    )));
                }
                decision => self.apply(decision)?,
            }
        }
        Ok(())
    }

    async fn guard_output(
        &self,
        call: &ToolCall,
        chain: &[Guardrail],
        output: &mut ToolOutput,
    ) -> Result<(), EarlyExit> {
        for guardrail in chain {
            match guardrail.after(call, output).await {
                Decision::Replace(text) => output.text = text,
                decision => self.apply(decision)?,
            }
        }
        Ok(())
    }

    /// Acts on a decision that means the same in both phases.
    fn apply(&self, decision: Decision) -> Result<(), EarlyExit> {
        match decision {
            Decision::Allow => Ok(()),
            Decision::Abort(message) => {
                self.session.state().progress.aborted.get_or_insert_with(|| message.clone());
                Err(EarlyExit::Interrupted(Interrupt::Aborted(message)))
            }
            Decision::Reject(message) | Decision::Ask(message) | Decision::Replace(message) => {
                Err(EarlyExit::Rejected(message))
            }
        }
    }

    fn count_failure(&self, route: &Route<'_>) {
        let mut state = self.session.state();
        // A call that started in an earlier run does not count against the current run's budget.
        if route.policy.limits.max_retries().is_some() && ptr::eq(self.run, &raw const *state.run) {
            let failures = state.progress.failures.entry(route.budget.to_string()).or_default();
            *failures = failures.saturating_add(1);
        }
    }
}
