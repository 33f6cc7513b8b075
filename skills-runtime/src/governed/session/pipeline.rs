//! The steps of a call, in their order.

use std::sync::Arc;

use serde_json::Value;

use super::execute::{Executed, Outcome};
use super::route::Route;
use super::run::Run;
use super::truncate::truncate;
use super::{Interrupt, Progress, Session, trace};
use crate::arguments::Arguments;
use crate::discovery::DiscoveryTool;
use crate::governed::guardrail::Ruling;
use crate::governed::runtime::Action;
use crate::{Guardrail, ToolCall, ToolOutput};

/// How a call ends other than with the tool's own answer.
pub(super) enum Ending {
    /// The session would not make the call.
    Refused(String),
    /// A guardrail answered instead.
    Rejected(String),
    Interrupted(Interrupt),
}

impl Progress {
    pub(super) fn check_running(&self) -> Result<(), Ending> {
        self.aborted.clone().map_or(Ok(()), |message| Err(Ending::Interrupted(Interrupt::Aborted(message))))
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

    /// `passed` names the guardrails that a held call has behind it.
    pub(super) async fn govern(
        &self,
        tool: &str,
        mut arguments: Value,
        passed: &[String],
    ) -> Result<Executed, Ending> {
        trace::record_tool(self, tool);
        let run;
        #[cfg_attr(not(feature = "scripts"), expect(unused_mut, reason = "only a script is routed further"))]
        let mut route = {
            let state = self.state();
            run = Arc::clone(&state.run);
            state.progress.check_running()?;
            state.route(&run, self.settings(), tool, &mut arguments).map_err(Ending::Refused)?
        };
        #[cfg(feature = "scripts")]
        match route.offer.action {
            Action::Script(_) => {
                Box::pin(self.route_script(&run, &mut route, &mut arguments))
                    .await
                    .map_err(Ending::Refused)?;
            }
            Action::Workspace(_) => self.respell_path(&mut arguments),
            _ => {}
        }
        trace::record_skill(&run, &route);
        self.check_open(&route)?;
        for &skill in &route.skills {
            self.activate_at(&run, skill, true).await.map_err(|error| Ending::Refused(error.for_model()))?;
        }

        let call = ToolCall::new(route.offer.spec.clone(), arguments, self.context().clone());
        self.guard_input(&call, &route.policy.guardrails, passed).await?;
        let mut executed = self.execute(&run, &route, &call).await?;
        if executed.is_failure() {
            self.count_failure(&run, &route);
        }
        self.guard_output(&call, &route.policy.guardrails, &mut executed.output).await?;
        // Only now is it certain that the model gets the instructions.
        if let (Action::Discovery(DiscoveryTool::Load), Outcome::Done) =
            (&route.offer.action, executed.outcome)
        {
            let position = self.named_in(&run, Arguments(call.arguments())).map_err(Ending::Refused)?;
            self.activate_at(&run, position, false)
                .await
                .map_err(|error| Ending::Refused(error.for_model()))?;
        }
        // The warning that an outcome is unknown must arrive whole.
        if let Some(tokens) = route.policy.limits.max_result_tokens()
            && !matches!(executed.outcome, Outcome::Fault(_))
        {
            truncate(&mut executed.output.text, tokens, &self.settings().budget.counter);
        }
        Ok(executed)
    }

    pub(super) fn check_open(&self, route: &Route<'_>) -> Result<(), Ending> {
        let progress = &self.state().progress;
        progress.check_running()?;
        if progress.has_spent(&route.budget, &route.policy) {
            let tool = route.offer.spec.name();
            return Err(Ending::Refused(format!(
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
    ) -> Result<(), Ending> {
        let inputs = || chain.iter().filter(|guardrail| guardrail.is_input());
        let done = inputs().zip(passed).take_while(|(guardrail, name)| guardrail.name() == *name).count();
        for (index, guardrail) in inputs().enumerate().skip(done) {
            let ruling = guardrail.before(call).await;
            // An abort that came meanwhile beats any ruling, or it would leave an approval behind.
            self.state().progress.check_running()?;
            match ruling {
                Ruling::Ask(reason) => {
                    return Err(Ending::Interrupted(self.hold(call, reason, inputs().take(index + 1))));
                }
                ruling => self.obey(ruling)?,
            }
        }
        Ok(())
    }

    async fn guard_output(
        &self,
        call: &ToolCall,
        chain: &[Guardrail],
        output: &mut ToolOutput,
    ) -> Result<(), Ending> {
        for guardrail in chain {
            match guardrail.after(call, output).await {
                Ruling::Replace(text) => output.text = text,
                ruling => self.obey(ruling)?,
            }
        }
        Ok(())
    }

    /// Acts on a ruling that means the same in both phases.
    fn obey(&self, ruling: Ruling) -> Result<(), Ending> {
        match ruling {
            Ruling::Allow => Ok(()),
            Ruling::Abort(message) => {
                self.state().progress.aborted.get_or_insert_with(|| message.clone());
                Err(Ending::Interrupted(Interrupt::Aborted(message)))
            }
            Ruling::Reject(message) | Ruling::Ask(message) | Ruling::Replace(message) => {
                Err(Ending::Rejected(message))
            }
        }
    }

    fn count_failure(&self, run: &Arc<Run>, route: &Route<'_>) {
        let mut state = self.state();
        // A straggler from the last run does not spend this one's budget.
        if route.policy.limits.max_retries().is_some() && Arc::ptr_eq(run, &state.run) {
            let failures = state.progress.failures.entry(route.budget.to_string()).or_default();
            *failures = failures.saturating_add(1);
        }
    }
}
