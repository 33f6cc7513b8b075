//! Asks the client's user whether a held call may run.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::TryFutureExt;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use skills_runtime::{Decision, PendingApproval};

use super::undecided;
use crate::connection::{RequestContext, is_stateless};

/// How long the user has to decide.
pub(super) const TIMEOUT: Duration = Duration::from_mins(10);

/// Who the record says decided. The server knows only that the client said so.
const DECIDER: &str = "elicitation";

/// How much of each argument the user is shown. One may be a whole file.
const SHOWN_CHARS: usize = 2000;

/// Whether the client can show a form. One that supports elicitation and names no mode can.
pub(super) fn is_supported(request: &RequestContext) -> bool {
    let modes = request.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

/// `None` for a stateless client, to which a server sends no requests.
pub(super) async fn ask(pending: &PendingApproval, request: &RequestContext) -> Option<Decision> {
    if is_stateless(request) {
        return None;
    }
    // With this timeout `rmcp` also cancels the request, so that the client closes its form.
    let options = PeerRequestOptions::with_timeout(TIMEOUT);
    let sent = request.peer.send_request_with_option(question(pending).into(), options);
    Some(match sent.and_then(RequestHandle::await_response).await {
        Ok(ClientResult::ElicitResult(result)) => decision(&result),
        _ => undecided(),
    })
}

/// A form with no fields, which the user accepts or declines.
pub(super) fn question(pending: &PendingApproval) -> ElicitRequest {
    // Both halves are shown as JSON, so that the model's text cannot pass for ours. Each is cut on its own, so
    // that a long argument cannot push another out of sight.
    let arguments = pending.arguments().as_object().into_iter().flatten();
    let lines = arguments
        .map(|(key, value)| format!("\n{}: {}", shortened(format!("{key:?}")), shortened(value.to_string())));
    let message = format!(
        "Allow `{}`? It needs approval: {}\n{}",
        pending.tool(),
        pending.reason(),
        lines.collect::<String>()
    );
    let requested_schema = ElicitationSchema::new(BTreeMap::new());
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}

pub(super) fn decision(result: &ElicitResult) -> Decision {
    match result.action {
        ElicitationAction::Accept => Decision::approve().by(DECIDER),
        ElicitationAction::Decline => Decision::from(false).by(DECIDER),
        _ => undecided(),
    }
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end),
        None => text,
    }
}
