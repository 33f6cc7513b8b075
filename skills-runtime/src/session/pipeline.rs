//! The steps of a call, in their order.

use std::ptr;

use serde_json::Value;

use super::access::SessionRun;
use super::execute::{Executed, Outcome};
use super::normalize::Validity;
use super::route::{Route, Target};
use super::truncate::truncate;
use super::{Interrupt, Progress, Session, trace};
use crate::discovery::arguments::Arguments;
use crate::tool::{Ruling, ToolError};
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
        self.check_running()?;
        let mut route = session.state().route(run, session.settings(), tool).map_err(EarlyExit::Refused)?;
        let approved = (!passed.is_empty()).then(|| arguments.clone());
        let validity = self.normalize(&mut route, &mut arguments).await.map_err(EarlyExit::Refused)?;
        // After a deployment a held call may resolve to something else, which no guardrail has seen.
        let passed = if approved.is_some_and(|approved| approved == arguments) { passed } else { &[] };
        trace::record_skill(run, &route);
        self.check_open(&route)?;
        for &skill in &route.skills {
            session
                .activate_at(run, skill, true)
                .await
                .map_err(|error| EarlyExit::Refused(error.for_model()))?;
        }

        let call = ToolCall::new(tool, arguments, session.context().clone());
        let mut executed = match validity {
            Validity::Malformed(answer) => Err(ToolError::Malformed(answer)).into(),
            Validity::Valid => {
                self.guard_input(&call, &route.policy.guardrails, passed).await?;
                self.execute(&route, &call).await?
            }
        };
        if executed.is_failure() {
            self.count_failure(&route);
        }
        self.guard_output(&call, &route.policy.guardrails, &mut executed.output).await?;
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
        passed: &[String],
    ) -> Result<(), EarlyExit> {
        let inputs = || chain.iter().filter(|guardrail| guardrail.is_input());
        let done = inputs().zip(passed).take_while(|(guardrail, name)| guardrail.name() == *name).count();
        for (index, guardrail) in inputs().enumerate().skip(done) {
            let ruling = guardrail.before(call).await;
            // Another call may have aborted the run meanwhile, and then this one must not be held for approval.
            self.check_running()?;
            match ruling {
                Ruling::Ask(reason) => {
                    return Err(self.session.hold(call, reason, inputs().take(index + 1)));
                }
                ruling => self.apply(ruling)?,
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
