//! Why a request is turned away at the gate.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::message::too_many_values;

#[derive(Debug, Clone, Copy)]
pub(super) enum Refusal {
    Unauthorized,
    /// Also given for another client's session, so as not to reveal that it exists.
    NoSession,
    Full,
    /// The body is over this many bytes.
    TooLarge(usize),
    /// The body has over this many JSON values.
    TooManyValues(usize),
    Incomplete,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Self::Unauthorized => {
                let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
                (StatusCode::UNAUTHORIZED, challenge, "the credentials are missing or wrong").into_response()
            }
            Self::NoSession => (
                StatusCode::NOT_FOUND,
                "no such session; if it has expired, its files are gone; start a new one",
            )
                .into_response(),
            Self::Full => {
                let retry = [(header::RETRY_AFTER, "5")];
                (StatusCode::SERVICE_UNAVAILABLE, retry, "too many sessions are open").into_response()
            }
            Self::TooLarge(limit) => {
                (StatusCode::PAYLOAD_TOO_LARGE, format!("the request is over {limit} bytes")).into_response()
            }
            Self::TooManyValues(limit) => {
                (StatusCode::PAYLOAD_TOO_LARGE, too_many_values(limit)).into_response()
            }
            Self::Incomplete => {
                (StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole").into_response()
            }
        }
    }
}
