//! Authorises, records and routes each request.

use std::collections::BTreeMap;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::Response;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::fault::service_error;
use crate::state::Shared;
use crate::{AIO_TOOL, Fault, SKILL_TOOL, agent, aio, control, signature, storage};

pub(crate) struct Call {
    pub(crate) method: Method,
    pub(crate) uri: Uri,
    pub(crate) headers: HeaderMap,
    pub(crate) query: BTreeMap<String, String>,
    pub(crate) body: Bytes,
}

/// Why a request is not one that a correct client makes: a status, a code and a message.
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) &'static str, pub(crate) String);

pub(crate) type Answer = Result<Response, Refusal>;

#[derive(Clone, Copy)]
enum Service {
    Control,
    Storage,
    Agent,
    Aio,
}

pub(crate) async fn serve(listener: TcpListener, shared: Arc<Shared>) -> io::Result<()> {
    let router = Router::new().fallback(handle).layer(DefaultBodyLimit::max(1 << 20)).with_state(shared);
    axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
}

async fn handle(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let pairs = uri.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
    let query = pairs.map(|(key, value)| (key.to_owned(), unescape(&value.replace('+', " ")))).collect();
    let call = Call { method, uri, headers, query, body };
    let refuse = |Refusal(status, code, message)| {
        shared.lock().refusals.push(format!("{code}: {message}"));
        service_error(status, code, &message)
    };
    let (service, operation) = match admit(&shared, &call) {
        Ok(admitted) => admitted,
        Err(refusal) => return refuse(refusal),
    };
    let fault = {
        let (mut state, mut body) = (shared.lock(), call.json());
        if let (Some(fields), Some(token)) = (body.as_object_mut(), call.header("inbound_auth")) {
            fields.insert("inbound_auth".to_owned(), token.into());
        }
        state.requests.entry(operation.clone()).or_default().push(body);
        state.faults.get_mut(&operation).and_then(std::collections::VecDeque::pop_front)
    };
    let answer = async {
        let answer = match service {
            Service::Control => control::answer(&shared, &operation, &call),
            Service::Storage => Ok(storage::answer(&shared, &call)),
            Service::Agent => agent::answer(&shared, &call),
            Service::Aio => aio::answer(&shared, &operation, &call).await,
        };
        answer.unwrap_or_else(refuse)
    };
    fault.unwrap_or(Fault::None).apply(&call, answer).await
}

/// Checks who is asking, and names the operation.
fn admit(shared: &Shared, call: &Call) -> Result<(Service, String), Refusal> {
    let names: Vec<&str> = call.uri.path().split('/').skip(1).collect();
    let denied = || Refusal(StatusCode::UNAUTHORIZED, "Unauthorized", "the key is wrong".to_owned());
    let has_key = call.query.get("Authorization") == Some(&shared.key);
    let is_session_of = |tool_id: &str| {
        let id = call.query.get("faasInstanceName");
        let state = shared.lock();
        let session = state.sessions.iter().find(|session| Some(&session.id) == id);
        let live = session.filter(|session| session.expires > Timestamp::now());
        has_key && live.is_some_and(|session| session.tool_id == tool_id && session.status == "Ready")
    };
    if !call.body.is_empty() && call.header("content-type") != Some("application/json") {
        return Err(malformed("the body must be JSON"));
    }
    let (is_allowed, service, operation) = match (call.method.as_str(), &names[..]) {
        ("POST", [""]) => {
            signature::verify(call, &signature::API)?;
            (true, Service::Control, call.query.get("Action").cloned().unwrap_or_default())
        }
        ("GET", ["tos", ..]) => {
            signature::verify(call, &signature::STORAGE)?;
            (true, Service::Storage, "GetObject".to_owned())
        }
        ("GET", ["link", ..]) => (has_key, Service::Storage, "GetObject".to_owned()),
        ("POST", ["sandbox", "a2a"]) => {
            let method = call.json()["method"].as_str().unwrap_or_default().to_owned();
            (is_session_of(SKILL_TOOL), Service::Agent, method)
        }
        (_, ["sandbox", "v1", group, .., verb]) => {
            let is_allowed = is_session_of(AIO_TOOL) || call.header("x-aio-api-key") == Some(&shared.key);
            (is_allowed, Service::Aio, format!("{group}/{verb}"))
        }
        _ => return Err(malformed(format!("there is no route {} {}", call.method, call.uri.path()))),
    };
    is_allowed.then_some((service, operation)).ok_or_else(denied)
}

impl Call {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// `null` if the body is not JSON.
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

pub(crate) fn parse<T: DeserializeOwned>(json: Value) -> Result<T, Refusal> {
    serde_json::from_value(json).map_err(|error| malformed(error.to_string()))
}

pub(crate) fn malformed(message: impl Into<String>) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, "InvalidParameter", message.into())
}

pub(crate) fn require(holds: bool, message: &str) -> Result<(), Refusal> {
    holds.then_some(()).ok_or_else(|| malformed(message))
}

pub(crate) fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
