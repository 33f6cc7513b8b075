//! The signed actions.

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::fault::service_error;
use crate::server::{Answer, Call, Refusal, parse, require};
use crate::state::Shared;
use crate::{sessions, spaces};

/// The code of the error for something that does not exist. Asking for it is no fault of the client's.
pub(crate) struct Missing(pub(crate) &'static str);

pub(crate) const NO_RESOURCE: Missing = Missing("InvalidResource.NotFound");

pub(crate) fn answer(shared: &Shared, name: &str, call: &Call) -> Answer {
    let has_version = call.query.get("Version").is_some_and(|version| version == "2025-10-30");
    require(has_version && call.query.len() == 2, "the query must be an action and the version 2025-10-30")?;
    let (request, mut state) = (json!({name: call.json()}), shared.lock());
    let result: Result<Value, Missing> = if name.contains("Session") || name.contains("Tool") {
        let action: sessions::Action = parse(request)?;
        action.check(&state)?;
        action.perform(shared, &mut state).ok_or(NO_RESOURCE)
    } else {
        let action: spaces::Action = parse(request)?;
        action.check()?;
        action.perform(shared, &state)
    };
    Ok(match result {
        Ok(result) => {
            let metadata = json!({"RequestId": "mock-request", "Action": name});
            Json(json!({"ResponseMetadata": metadata, "Result": result})).into_response()
        }
        Err(Missing(code)) => service_error(StatusCode::NOT_FOUND, code, "there is no such resource"),
    })
}

/// The most items on a page, however many were asked for.
pub(crate) const PAGE: usize = 2;

pub(crate) fn check_page_size(size: usize) -> Result<(), Refusal> {
    require((1..=100).contains(&size), "a page holds from 1 to 100 items")
}
