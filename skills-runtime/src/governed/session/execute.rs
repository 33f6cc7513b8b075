//! Runs the tool itself, once the guardrails have let it.

use super::pipeline::Ending;
use super::route::Route;
use super::run::Run;
use super::{Session, SessionError};
use crate::arguments::Arguments;
use crate::discovery::{DiscoveryTool, read};
use crate::governed::isolate::{Fault, isolated};
use crate::governed::runtime::Action;
use crate::{ToolCall, ToolOutput};

/// A tool's answer, and how it came about.
pub(super) struct Executed {
    pub(super) output: ToolOutput,
    pub(super) outcome: Outcome,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Outcome {
    Done,
    /// The model asked for something that cannot be done. That is no failure of the tool.
    Malformed,
    Failed,
    Fault(Fault),
}

impl Executed {
    pub(super) fn is_failure(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::Fault(_))
    }
}

/// The outer error is the model's mistake, and the inner one the tool's failure.
pub(crate) type Attempt = Result<Result<String, String>, String>;

impl Session {
    pub(super) async fn execute(
        &self,
        run: &Run,
        route: &Route<'_>,
        call: &ToolCall,
    ) -> Result<Executed, Ending> {
        #[cfg(feature = "scripts")]
        if route.offer.action.uses_workspace()
            && let Err(text) = Box::pin(self.set_up_workspace(run, route)).await
        {
            return Ok(Executed { output: ToolOutput::error(text), outcome: Outcome::Failed });
        }
        // Another call may have aborted the run, or spent the budget, while this one waited.
        self.check_open(route)?;
        let (outcome, text) = match isolated(route.policy.limits.timeout(), || self.attempt(run, route, call))
            .await
        {
            Ok(Ok(Ok(text))) => return Ok(Executed { output: ToolOutput::ok(text), outcome: Outcome::Done }),
            Ok(Ok(Err(text))) => (Outcome::Failed, text),
            Ok(Err(text)) => (Outcome::Malformed, text),
            // A panic's message is for the program's log, and may hold anything.
            Err(fault) => {
                let advice = "its outcome is unknown, so check before you repeat anything that changes data";
                (Outcome::Fault(fault), format!("`{}` {fault}; {advice}", call.tool()))
            }
        };
        Ok(Executed { output: ToolOutput::error(text), outcome })
    }

    async fn attempt(&self, run: &Run, route: &Route<'_>, call: &ToolCall) -> Attempt {
        let arguments = Arguments(call.arguments());
        // The built-in tools are boxed, or every call's future would be as large as the largest of them.
        match &route.offer.action {
            Action::Function(tool) => Ok(tool.start(self.context().clone(), call.arguments())?.await),
            Action::Discovery(tool) => Box::pin(self.discover(run, *tool, arguments)).await.map(Ok),
            Action::Checklist => self.tick(run, arguments).map(Ok),
            #[cfg(feature = "scripts")]
            Action::Script(_) | Action::Workspace(_) => {
                Box::pin(self.use_workspace(run, route, arguments)).await
            }
        }
    }

    async fn discover(
        &self,
        run: &Run,
        tool: DiscoveryTool,
        arguments: Arguments<'_>,
    ) -> Result<String, String> {
        let named = || async {
            run.roster.read(self.named_in(run, arguments)?).await.map_err(SessionError::for_model)
        };
        match tool {
            DiscoveryTool::List => run.shelf(&run.listed).list(arguments),
            #[cfg(feature = "search")]
            DiscoveryTool::Search => run.shelf(&run.listed).search(arguments),
            DiscoveryTool::Load => {
                let skill = named().await?;
                Ok(self.briefing(skill, &read::skill(skill)))
            }
            DiscoveryTool::LoadResource => read::resource(named().await?, arguments),
        }
    }

    /// The position of the skill that the argument `name` means.
    pub(super) fn named_in(&self, run: &Run, arguments: Arguments<'_>) -> Result<usize, String> {
        let reachable = self.state().progress.reachable(run);
        Ok(run.shelf(&reachable).named_in(arguments)?.0)
    }
}
