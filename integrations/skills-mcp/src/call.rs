//! Tools, as MCP lists and calls them.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, InputRequiredResult, MetaObject,
    ProtocolVersion, Tool, ToolAnnotations,
};
use skills_runtime::{Decision, Interrupt, PendingApproval, Session, ToolOutput, ToolSpec};

use crate::Server;
use crate::approval::Retry;
use crate::connection::{RequestContext, caller_of, is_stateless, speaks};
use crate::conversation::{Conversation, Request};

const CANCELLED: &str = "the call was cancelled, and its outcome is unknown";

/// Clients cut an answer that is much longer, so such instructions are left to `load_skill`, which has pages.
const MAX_INSTRUCTIONS_BYTES: usize = 32 << 10;

pub(crate) fn describe(spec: &ToolSpec) -> Tool {
    let schema = spec.parameters().as_object().cloned().unwrap_or_default();
    let mut tool = Tool::new(spec.name().to_owned(), spec.description().to_owned(), schema);
    tool.annotations = spec.annotations().map(|hints| {
        ToolAnnotations::new()
            .read_only(hints.is_read_only())
            .destructive(hints.is_destructive() && !hints.is_read_only())
            .idempotent(hints.is_idempotent())
            .open_world(hints.is_open_world())
    });
    // Otherwise Claude Code hides the tool until its model has searched for it.
    tool.meta = Some(MetaObject([("anthropic/alwaysLoad".to_owned(), true.into())].into_iter().collect()));
    tool
}

/// One `tools/call`.
pub(crate) struct Call<'a> {
    pub(crate) server: &'a Server,
    pub(crate) conversation: &'a Arc<Conversation>,
    pub(crate) params: &'a CallToolRequestParams,
    pub(crate) request: &'a RequestContext,
}

/// The question that a stateless client must put to its user before it calls again.
type Question = Box<InputRequiredResult>;

impl Call<'_> {
    /// A failed call is answered with an error result, because clients do not show a protocol error to the model.
    pub(crate) async fn answer(&self, retry: Option<&Retry>) -> CallToolResponse {
        let session = self.conversation.request().await;
        let output = match self.settle(&session, retry).await {
            Ok(output) => output,
            Err(question) => return (*question).into(),
        };
        let mut text = output.text().to_owned();
        if self.server.saves_outputs {
            text += &self.conversation.outputs.saved.save(session.workspace(), &output).await;
        }
        let mut content = vec![ContentBlock::text(text)];
        // Nobody reads the answer to a cancelled call.
        if !self.request.ct.is_cancelled() {
            let images = output.images();
            content.extend(
                images.map(|image| {
                    ContentBlock::image(BASE64_STANDARD.encode(image.bytes()), image.media_type())
                }),
            );
            let knows_links = speaks(self.request, &ProtocolVersion::V_2025_06_18);
            content.extend(self.conversation.outputs.links(&output, knows_links));
            content.extend(self.instructions(&session, &output).await);
        }
        if output.is_error() { CallToolResult::error(content) } else { CallToolResult::success(content) }
            .into()
    }

    /// Runs the call, and gets a decision each time that a guardrail holds it.
    async fn settle(&self, session: &Session, retry: Option<&Retry>) -> Result<ToolOutput, Question> {
        let (tool, cancel) = (&self.params.name, &self.request.ct);
        let mut given = retry.and_then(|retry| retry.decision.clone());
        let mut result = if let Some(retry) = retry {
            Some(Err(Interrupt::Approval(retry.pending.clone())))
        } else {
            let arguments = self.params.arguments.clone().unwrap_or_default();
            cancel.run_until_cancelled(session.call(tool, arguments.into())).await
        };
        let refusal = loop {
            let pending = match result {
                Some(Ok(output)) => return Ok(output),
                Some(Err(Interrupt::Approval(pending))) => pending,
                Some(Err(abort @ Interrupt::Aborted(_))) => {
                    break format!("{abort}; stop, and tell the user");
                }
                Some(Err(interrupt)) => {
                    // A store's error can name the host's paths and servers, so the client is not given it.
                    tracing::warn!(%interrupt, "a held call was not run");
                    break format!(
                        "`{tool}` was not run: it needs approval, which cannot be recorded at present"
                    );
                }
                None => break CANCELLED.to_owned(),
            };
            let decision = match given.take() {
                Some(decision) => decision,
                None => self.decide(session, &pending).await?,
            };
            if !decision.is_approved() {
                let why = decision.reason().map_or("which was denied".to_owned(), |why| format!("and {why}"));
                // The session's answer is not used, since ours also says why approval was needed.
                let _ = session.resolve(&pending, decision).await;
                break format!("`{tool}` was not run: it needs approval ({}), {why}", pending.reason());
            }
            result = cancel.run_until_cancelled(session.resolve(pending, decision)).await;
        };
        Ok(ToolOutput::error(refusal))
    }

    async fn decide(&self, session: &Session, pending: &PendingApproval) -> Result<Decision, Question> {
        if let Some(decision) = self.server.approver.decide(session.context(), pending, self.request).await {
            return Ok(decision);
        }
        match self.server.waiting.add(self.conversation, pending, caller_of(self.request), self.params) {
            Some(question) => Err(question.into()),
            None => Ok(Decision::deny("too many calls wait for one")),
        }
    }

    /// The instructions of each active skill that offers the tool, unless the client has been sent them.
    ///
    /// They go with the result because a server cannot add to the system prompt after the handshake. A stateless
    /// call always gets them, since it may belong to another conversation than the call before it.
    async fn instructions(&self, session: &Request, output: &ToolOutput) -> Vec<ContentBlock> {
        let tool = &*self.params.name;
        match tool {
            "load_skill" if !output.is_error() => self.mark_loaded(session).await,
            "unload_skill" => session.forget_inactive_skills(),
            _ => {}
        }
        let mut blocks = Vec::new();
        for name in session.active_skills_offering(tool) {
            if let Ok(skill) = session.skill(&name).await
                && (session.mark_instructions_sent(&skill) || is_stateless(self.request))
                && let Ok(instructions) = session.activate(&name).await
                && !instructions.is_empty()
            {
                let advice = if instructions.len() > MAX_INSTRUCTIONS_BYTES && session.can_load_skills() {
                    "Call `load_skill` for its instructions, and follow them.".to_owned()
                } else {
                    format!("Follow its instructions:\n\n{instructions}")
                };
                blocks.push(ContentBlock::text(format!("`{tool}` belongs to the skill {name:?}. {advice}")));
            }
        }
        blocks
    }

    /// Notes that `load_skill` has sent a skill's instructions. If the model spelt the name in another way, the
    /// skill is not found here, and the only cost is that they are sent once more.
    async fn mark_loaded(&self, session: &Request) {
        let name =
            ["name", "skill_name"].iter().find_map(|&key| self.params.arguments.as_ref()?.get(key)?.as_str());
        if let Ok(skill) = session.skill(name.unwrap_or_default()).await {
            session.mark_instructions_sent(&skill);
        }
    }
}
