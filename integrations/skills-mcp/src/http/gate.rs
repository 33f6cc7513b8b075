//! The checks on a request before rmcp sees it: credentials, size, and the limit on open sessions.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use rmcp::transport::common::http_header::HEADER_SESSION_ID;
use skills_runtime::Context;
use subtle::ConstantTimeEq;

use super::refusal::Refusal;
use super::slots::{SessionSlots, Slot};
use super::{Http, identity};
use crate::conversation::Conversation;
use crate::message::{drop_null_arguments, has_more_values};

const BODY_TIMEOUT: Duration = Duration::from_mins(1);

pub(super) struct Gate {
    pub(super) http: Http,
    pub(super) slots: SessionSlots,
    pub(super) max_values: usize,
}

/// Attached to an accepted request, for the connection that answers it.
#[derive(Clone)]
pub(crate) struct Admission {
    /// What the program's `authenticate` callback returned, if there is such a callback.
    pub(crate) context: Option<Context>,
    slot: Arc<Slot>,
}

impl Admission {
    pub(crate) fn caller(&self) -> &[u8] {
        &self.slot.caller
    }

    /// Gives the session's slot its conversation, so that it can tell whether closing it would lose files.
    pub(crate) fn attach(&self, conversation: &Arc<Conversation>) {
        self.slot.conversation.get_or_init(|| Arc::downgrade(conversation));
    }
}

pub(super) async fn admit(
    State(gate): State<Arc<Gate>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut parts, body) = request.into_parts();
    let context = gate.authenticate(&parts.headers).await?;
    // The body is read before a slot is taken, so that a stalled upload does not hold one.
    let body =
        tokio::time::timeout(BODY_TIMEOUT, gate.read(body)).await.map_err(|_| Refusal::Incomplete)??;
    let caller = identity::of(&gate.http, context.as_ref(), &parts.headers);
    let busy = match parts.headers.get(HEADER_SESSION_ID) {
        Some(session) => gate.slots.find(session, &caller)?,
        None => gate.slots.take(caller)?,
    };
    parts.extensions.insert(Admission { context, slot: Arc::clone(&busy.0) });

    let is_delete = parts.method == Method::DELETE;
    let mut response = next.run(Request::from_parts(parts, repaired(body).into())).await;
    if let Some(session) = response.headers().get(HEADER_SESSION_ID) {
        gate.slots.assign(session.clone(), &busy.0);
    }
    // rmcp confirms the end of a session with 202, which the official Python client logs as a failure.
    if is_delete && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    if response.body().size_hint().exact().is_some() {
        return Ok(response);
    }
    // An event stream keeps its session busy until it is dropped.
    Ok(response.map(|events| Body::from_stream(events.into_data_stream().inspect(move |_| _ = &busy))))
}

impl Gate {
    async fn authenticate(&self, headers: &HeaderMap) -> Result<Option<Context>, Refusal> {
        let authorization = headers.get(header::AUTHORIZATION).map_or(&[][..], HeaderValue::as_bytes);
        if self.http.token.as_ref().is_some_and(|token| !is_bearer_of(token, authorization)) {
            return Err(Refusal::Unauthorized);
        }
        match &self.http.authenticate {
            Some(authenticate) => authenticate(headers.clone()).await.map(Some).ok_or(Refusal::Unauthorized),
            None => Ok(None),
        }
    }

    async fn read(&self, body: Body) -> Result<Vec<u8>, Refusal> {
        let (mut chunks, mut whole) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|_| Refusal::Incomplete)?;
            if whole.len() + chunk.len() > self.http.max_request_bytes {
                return Err(Refusal::TooLarge(self.http.max_request_bytes));
            }
            whole.extend_from_slice(&chunk);
        }
        if has_more_values(&whole, self.max_values) {
            Err(Refusal::TooManyValues(self.max_values))
        } else {
            Ok(whole)
        }
    }
}

/// Compares in constant time, so that timing does not reveal how much of a guess was right.
fn is_bearer_of(token: &str, credentials: &[u8]) -> bool {
    const SCHEME: &[u8] = b"Bearer ";
    credentials.split_at_checked(SCHEME.len()).is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case(SCHEME) && given.trim_ascii_start().ct_eq(token.as_bytes()).into()
    })
}

/// A body that is not JSON is passed on unchanged, for rmcp to reject.
fn repaired(body: Vec<u8>) -> Vec<u8> {
    // Most bodies need not be parsed twice.
    if !str::from_utf8(&body).is_ok_and(|text| text.contains("null")) {
        return body;
    }
    let Ok(mut message) = serde_json::from_slice(&body) else { return body };
    if drop_null_arguments(&mut message) { message.to_string().into_bytes() } else { body }
}
