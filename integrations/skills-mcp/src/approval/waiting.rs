//! Held calls of stateless clients, which come back with their user's decision in a request of its own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, InputRequest, InputRequiredResult, JsonObject};
use serde::Deserialize;
use skills_runtime::{Decision, PendingApproval};
use subtle::ConstantTimeEq;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::{elicitation, undecided};
use crate::conversation::Conversation;
use crate::lock;

/// How many calls may wait at once, over all clients.
const MAX_WAITING: usize = 256;

/// The name of the question in `inputRequests`.
const QUESTION: &str = "approval";

/// The waiting calls, each under a random id that the client sends back as its `requestState`.
///
/// Each question gets a new id. With the call's own id, a repeated answer to one guardrail would also answer the next.
#[derive(Default)]
pub(crate) struct Waiting(Mutex<HashMap<String, Entry>>);

struct Entry {
    conversation: Arc<Conversation>,
    pending: PendingApproval,
    /// The retry must come from the same caller, and repeat the call.
    caller: Vec<u8>,
    arguments: Option<JsonObject>,
    _expiry: AbortOnDropHandle<()>,
}

/// A held call that the client has come back for.
pub(crate) struct Retry {
    pub(crate) conversation: Arc<Conversation>,
    pub(crate) pending: PendingApproval,
    /// `None` if the client left the answer out.
    pub(crate) decision: Option<Decision>,
}

impl Waiting {
    /// Keeps the call for the retry, and gives the question to answer with. `None` if too many wait.
    pub(crate) fn add(
        self: &Arc<Self>,
        conversation: &Arc<Conversation>,
        pending: &PendingApproval,
        caller: &[u8],
        params: &CallToolRequestParams,
    ) -> Option<InputRequiredResult> {
        let mut entries = lock(&self.0);
        if entries.len() >= MAX_WAITING {
            return None;
        }
        let state = Uuid::new_v4().to_string();
        let (waiting, id) = (Arc::downgrade(self), state.clone());
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(elicitation::TIMEOUT).await;
            if let Some(entry) = waiting.upgrade().and_then(|waiting| lock(&waiting.0).remove(&id)) {
                let _ = entry.conversation.session.resolve(&entry.pending, undecided()).await;
            }
        });
        let entry = Entry {
            conversation: Arc::clone(conversation),
            pending: pending.clone(),
            caller: caller.to_owned(),
            arguments: params.arguments.clone(),
            _expiry: AbortOnDropHandle::new(expiry),
        };
        entries.insert(state.clone(), entry);
        let question = (QUESTION.to_owned(), InputRequest::Elicitation(elicitation::question(pending)));
        Some(InputRequiredResult::new(Some([question].into()), Some(state)))
    }

    /// `None` if the request is no retry.
    pub(crate) fn take(
        &self,
        caller: &[u8],
        params: &CallToolRequestParams,
    ) -> Result<Option<Retry>, ErrorData> {
        let Some(id) = &params.request_state else { return Ok(None) };
        let is_same = |entry: &Entry| {
            entry.caller.ct_eq(caller).into()
                && entry.pending.tool() == params.name
                && entry.arguments == params.arguments
        };
        let mut entries = lock(&self.0);
        let entry = entries.get(id).is_some_and(is_same).then(|| entries.remove(id)).flatten();
        let unknown =
            || ErrorData::invalid_params("the `requestState` has expired, or is not of this call", None);
        let Entry { conversation, pending, .. } = entry.ok_or_else(unknown)?;
        let answer = params
            .input_responses
            .as_ref()
            .and_then(|answers| Deserialize::deserialize(answers.get(QUESTION)?).ok());
        Ok(Some(Retry { conversation, pending, decision: answer.as_ref().map(elicitation::decision) }))
    }
}
