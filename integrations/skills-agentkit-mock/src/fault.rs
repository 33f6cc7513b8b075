//! The ways in which a test can make the mock misbehave.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::server::Call;

/// What happens to a request in the place of its answer.
#[derive(Debug, Clone)]
pub enum Fault {
    /// Nothing: it is answered as usual.
    None,
    /// A gateway's error page with this status, and `Retry-After: 0`. The page repeats the URL and the headers.
    Status(u16),
    /// The service's error with this status and code. Its message repeats the headers.
    Error(u16, &'static str),
    /// This body, with status 200.
    Body(Value),
    /// The request is carried out, and then a gateway answers 504.
    LostAnswer,
    /// The request is carried out, and answered once this is notified.
    Held(Arc<Notify>),
    /// No answer ever comes.
    Silence,
}

impl Fault {
    pub(crate) async fn apply(self, call: &Call, answer: impl Future<Output = Response>) -> Response {
        let status = |code| StatusCode::from_u16(code).expect("a fault has a valid status");
        let echo = format!("{:?}", call.headers);
        match self {
            Self::None => answer.await,
            Self::Status(code) => {
                let headers = [("retry-after", "0"), ("location", "/elsewhere")];
                (status(code), headers, format!("{} {echo}", call.uri)).into_response()
            }
            Self::Error(code, name) => service_error(status(code), name, &echo),
            Self::Body(body) => Json(body).into_response(),
            Self::LostAnswer => {
                answer.await;
                StatusCode::GATEWAY_TIMEOUT.into_response()
            }
            Self::Held(release) => tokio::join!(answer, release.notified()).0,
            Self::Silence => std::future::pending().await,
        }
    }
}

pub(crate) fn service_error(status: StatusCode, code: &str, message: &str) -> Response {
    let metadata = json!({"RequestId": "mock-request", "Error": {"Code": code, "Message": message}});
    (status, Json(json!({"ResponseMetadata": metadata}))).into_response()
}
