//! The actions on hosted sandboxes, which the service calls the sessions of a tool.

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::control::{PAGE, check_page_size};
use crate::server::{Refusal, require};
use crate::state::{Session, Shared, State, random_id};
use crate::{AIO_TOOL, CUSTOM_TOOL, SKILL_TOOL};

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase", deny_unknown_fields)]
pub(crate) enum Action {
    GetTool {
        tool_id: String,
    },
    ListSessions {
        tool_id: String,
        filters: [Filter; 1],
        max_results: usize,
        next_token: Option<String>,
    },
    CreateSession {
        tool_id: String,
        user_session_id: String,
        ttl: u64,
        ttl_unit: String,
        envs: Option<Vec<Env>>,
    },
    GetSession {
        tool_id: String,
        session_id: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(crate) struct Filter {
    name_contains: String,
    values: [String; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(crate) struct Env {
    key: String,
    value: String,
}

impl Action {
    /// Holds a client to the rules that the official Python client keeps to.
    pub(crate) fn check(&self, state: &State) -> Result<(), Refusal> {
        match self {
            Self::ListSessions { filters: [filter], max_results, .. } => {
                require(filter.name_contains == "UserSessionId", "the mock filters only by UserSessionId")?;
                check_page_size(*max_results)
            }
            Self::CreateSession { tool_id, user_session_id: name, ttl, ttl_unit, envs } => {
                let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
                let is_name = (1..=200).contains(&name.len()) && name.bytes().all(is_allowed);
                require(is_name, "a UserSessionId is from 1 to 200 letters, digits, `_` and `-`")?;
                let is_taken = state.sessions.iter().any(|s| s.tool_id == *tool_id && s.name == *name);
                require(!is_taken, "the UserSessionId has been used")?;
                require(
                    ttl_unit == "second" && (60..=86_400).contains(ttl),
                    "a Ttl is from 60 to 86400 seconds",
                )?;
                let is_set = |Env { key, value }: &Env| !key.is_empty() && !value.is_empty();
                require(envs.iter().flatten().all(is_set), "a variable is empty")
            }
            _ => Ok(()),
        }
    }

    /// `None` if it names something that does not exist.
    pub(crate) fn perform(self, shared: &Shared, state: &mut State) -> Option<Value> {
        // The status stays `Ready` after the end, so a client has to read `ExpireAt`.
        let describe = |session: &Session| {
            json!({
                "SessionId": session.id,
                "UserSessionId": session.name,
                "Status": session.status,
                "ExpireAt": session.expires.to_string(),
                "Endpoint": shared.endpoint(session),
            })
        };
        Some(match self {
            Self::GetTool { tool_id } => json!({"ToolType": tool_type(&tool_id)?}),
            Self::ListSessions { tool_id, filters: [filter], max_results, next_token } => {
                tool_type(&tool_id)?;
                let matches = |s: &&Session| s.tool_id == tool_id && s.name.contains(&filter.values[0]);
                let all: Vec<Value> = state.sessions.iter().filter(matches).map(describe).collect();
                let start = next_token.map_or(Some(0), |token| token.parse().ok())?;
                let end = all.len().min(start + max_results.min(PAGE));
                let token = if end < all.len() { end.to_string() } else { String::new() };
                json!({"SessionInfos": all.get(start..end)?, "NextToken": token})
            }
            Self::CreateSession { tool_id, user_session_id: name, ttl, .. } => {
                tool_type(&tool_id)?;
                let expires = Timestamp::now() + Duration::from_secs(ttl);
                let session = Session { id: random_id(), tool_id, name, status: "Starting", expires };
                let created = json!({"SessionId": session.id, "Endpoint": shared.endpoint(&session)});
                state.sessions.push(session);
                created
            }
            Self::GetSession { tool_id, session_id } => {
                let session =
                    state.sessions.iter_mut().find(|s| s.tool_id == tool_id && s.id == session_id)?;
                let described = describe(session);
                session.status = "Ready";
                described
            }
        })
    }
}

fn tool_type(tool_id: &str) -> Option<&'static str> {
    match tool_id {
        SKILL_TOOL => Some("Skill"),
        AIO_TOOL => Some("All-in-one"),
        CUSTOM_TOOL => Some("Private"),
        _ => None,
    }
}
