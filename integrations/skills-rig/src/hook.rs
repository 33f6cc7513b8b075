//! What the session does at each step of rig's loop.

use std::sync::{Arc, Mutex};

use rig_agent::agent::{
    AgentHook, CompletionCallAction, CompletionCallEvent, DispatchAction, DispatchEvent, HookContext,
    InvalidToolCallAction, InvalidToolCallContext, InvalidToolCallReason, RunSettled, RunStart,
    RunStartAction,
};
use rig_core::effect::EffectKind;
use rig_core::message::Message;
use serde_json::json;
use skills_runtime::Session;

use crate::interrupts::Interrupts;
use crate::tools::Registry;
use crate::{SkillAgent, history, lock};

/// The hook of one of rig's runs. Clones share what it has seen.
#[derive(Clone)]
pub(crate) struct Hook {
    session: Session,
    registry: Registry,
    #[cfg_attr(not(feature = "search"), expect(dead_code))]
    catalog_tokens: Option<usize>,
    pub(crate) interrupts: Interrupts,
    messages: Arc<Mutex<Vec<Message>>>,
}

impl Hook {
    pub(crate) fn new(agent: &SkillAgent) -> Self {
        Self {
            session: agent.session().clone(),
            registry: agent.registry.clone(),
            catalog_tokens: agent.catalog_tokens,
            interrupts: Interrupts::default(),
            messages: Arc::default(),
        }
    }

    /// The prompt and what followed it. rig's own errors do not all carry these.
    pub(crate) fn take_messages(&self) -> Vec<Message> {
        std::mem::take(&mut lock(&self.messages))
    }
}

impl AgentHook for Hook {
    async fn on_run_start(&self, _: &HookContext, event: RunStart<'_>) -> RunStartAction {
        // A prompt of tool results continues the user's turn, so it must not reset the failure budgets.
        if !history::is_tool_results(event.prompt) {
            self.session.start_run().await;
        }
        RunStartAction::Continue
    }

    async fn on_completion_call(&self, _: &HookContext, _: CompletionCallEvent<'_>) -> CompletionCallAction {
        if let Some(interrupt) = self.interrupts.get() {
            return CompletionCallAction::stop(interrupt.to_string());
        }
        match self.registry.refresh(&self.session, &self.interrupts) {
            Ok(()) => CompletionCallAction::Continue,
            Err(reason) => CompletionCallAction::stop(reason),
        }
    }

    /// Extends the finished request, since a `RequestPatch` would discard a preamble set by the run or a hook.
    async fn on_dispatch(&self, _: &HookContext, event: DispatchEvent<'_>) -> DispatchAction {
        let EffectKind::Completion { request, stream } = event.kind else { return DispatchAction::Proceed };
        let mut request = request.clone();
        if let Some(Message::System { content }) = request.chat_history.first_mut() {
            *content = self.session.system_prompt(content);
        } else {
            let prompt = self.session.system_prompt("");
            if !prompt.is_empty() {
                request.chat_history.insert(0, Message::system(prompt));
            }
        }
        #[cfg(feature = "search")]
        if let Some(tokens) = self.catalog_tokens {
            crate::catalog::attach(&self.session, tokens, &mut request.chat_history).await;
        }
        DispatchAction::Patch(EffectKind::Completion { request, stream: *stream })
    }

    /// rig fails a run on a tool that it does not know. The session has an answer from which the model can
    /// recover: the nearest names, the skill to load first, or that the tool is withdrawn.
    async fn on_invalid_tool_call(
        &self,
        _: &HookContext,
        call: &InvalidToolCallContext,
    ) -> Option<InvalidToolCallAction> {
        // If the session offers the tool, another hook has hidden it from rig. The session must not be asked then,
        // since it would run the tool.
        let is_offered = self.session.tools().iter().any(|spec| spec.name() == call.tool_name);
        if call.reason != InvalidToolCallReason::UnknownTool || is_offered {
            return None;
        }
        let refusal = self.interrupts.answer(self.session.call(&call.tool_name, json!({})).await);
        refusal.is_error().then(|| InvalidToolCallAction::skip(refusal.text()))
    }

    async fn on_run_settled(&self, _: &HookContext, event: RunSettled<'_>) {
        *lock(&self.messages) = event.messages.unwrap_or_default().to_vec();
    }
}
