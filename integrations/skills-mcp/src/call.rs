//! Tools, as MCP lists and calls them.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use skills_runtime::{Interrupt, PendingApproval, Session, ToolOutput, ToolSpec};
use tokio_util::sync::CancellationToken;

use crate::conversation::Request;
use crate::server::Approver;

const CANCELLED: &str = "the call was cancelled, and its outcome is unknown";

pub(crate) fn describe(spec: &ToolSpec) -> Tool {
    let schema = spec.parameters().as_object().cloned().unwrap_or_default();
    Tool::new(spec.name().to_owned(), spec.description().to_owned(), schema)
}

/// One `tools/call`.
pub(crate) struct Call<'a> {
    pub(crate) session: Request<'a>,
    pub(crate) approver: Option<&'a Approver>,
    pub(crate) cancel: &'a CancellationToken,
}

impl Call<'_> {
    /// Every outcome becomes a tool result, because clients do not show protocol errors to the model.
    pub(crate) async fn answer(&self, tool: &str, arguments: JsonObject) -> CallToolResult {
        let name =
            ["name", "skill_name"].iter().find_map(|&key| arguments.get(key)?.as_str()).map(str::to_owned);
        let (text, is_error) = match self.settle(tool, arguments).await {
            Ok(output) => (output.text().to_owned(), output.is_error()),
            Err(message) => (message, true),
        };
        if let ("load_skill", Some(name), false) = (tool, name, is_error)
            && let Ok(skill) = self.session.skill(&name).await
        {
            self.session.mark_instructions_sent(&skill);
        }
        let mut content = vec![ContentBlock::text(text)];
        // Nobody reads the answer to a cancelled call.
        if !self.cancel.is_cancelled() {
            content.extend(self.new_instructions(tool).await);
        }
        if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    async fn settle(&self, tool: &str, arguments: JsonObject) -> Result<ToolOutput, String> {
        let session: &Session = &self.session;
        let mut outcome = self.cancel.run_until_cancelled(session.call(tool, arguments.into())).await;
        loop {
            let pending = match outcome.ok_or(CANCELLED)? {
                Ok(output) => return Ok(output),
                Err(Interrupt::Approval(pending)) => pending,
                Err(interrupt) => return Err(format!("{interrupt}; stop, and tell the user")),
            };
            if let Err(why) = self.approve(&pending).await {
                // Deny the call, or the session would keep it pending for ever. The denial's own answer is not
                // needed.
                let _ = session.resolve(&pending, false).await;
                return Err(format!("`{tool}` was not run: it needs approval ({}), {why}", pending.reason()));
            }
            outcome = self.cancel.run_until_cancelled(session.resolve(pending, true)).await;
        }
    }

    async fn approve(&self, pending: &PendingApproval) -> Result<(), &'static str> {
        let approver = self.approver.ok_or("and this server has nobody to ask")?;
        let decision = async { approver(self.session.context().clone(), pending.clone()).await };
        match self.cancel.run_until_cancelled(AssertUnwindSafe(decision).catch_unwind()).await {
            Some(Ok(true)) => Ok(()),
            Some(Ok(false)) => Err("which was denied"),
            Some(Err(_)) | None => Err("and no decision came"),
        }
    }

    /// The instructions of the active skills that list `tool`, once. In a program's own loop they would join the
    /// system prompt, which a server cannot add to after the start.
    async fn new_instructions(&self, tool: &str) -> Vec<ContentBlock> {
        let mut new_instructions = Vec::new();
        for name in self.session.active_skills_offering(tool) {
            if let Ok(skill) = self.session.skill(&name).await
                && self.session.mark_instructions_sent(&skill)
                && let Ok(instructions) = self.session.activate(&name).await
                && !instructions.is_empty()
            {
                new_instructions.push(ContentBlock::text(format!(
                    "`{tool}` belongs to the skill {name:?}. Follow its instructions:\n\n{instructions}"
                )));
            }
        }
        new_instructions
    }
}
