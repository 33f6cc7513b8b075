//! The signed actions.

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fault::service_error;
use crate::server::{Answer, Call, parse, require};
use crate::state::{Published, Session, Shared, State, random_id};
use crate::storage::BUCKET;
use crate::{AIO_TOOL, CUSTOM_TOOL, SKILL_TOOL};

/// The most items on a page, however many were asked for.
const PAGE: usize = 2;

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase", deny_unknown_fields)]
enum Action {
    ListSkillsBySkillSpace {
        skill_space_id: String,
        page_number: usize,
        page_size: usize,
    },
    GetSkillVersion {
        id: String,
        skill_version: Option<String>,
    },
    GenTempTosObjectDownloadUrl {
        skill_id: String,
        skill_version: String,
    },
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
        ttl: u32,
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
struct Filter {
    name: String,
    values: [String; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Env {
    key: String,
    value: String,
}

pub(crate) fn answer(shared: &Shared, name: &str, call: &Call) -> Answer {
    let has_version = call.query.get("Version").is_some_and(|version| version == "2025-10-30");
    require(has_version && call.query.len() == 2, "the query must be an action and the version 2025-10-30")?;
    let action: Action = parse(json!({name: call.json()}))?;
    require(action.is_valid(), "a parameter is out of range")?;
    Ok(match action.perform(shared, &mut shared.lock()) {
        Some(result) => {
            let metadata = json!({"RequestId": "mock-request", "Action": name});
            Json(json!({"ResponseMetadata": metadata, "Result": result})).into_response()
        }
        None => service_error(StatusCode::NOT_FOUND, "InvalidResource.NotFound", "there is no such resource"),
    })
}

impl Action {
    fn is_valid(&self) -> bool {
        let is_size = |size| (1..=100).contains(size);
        match self {
            Self::ListSkillsBySkillSpace { page_number, page_size, .. } => {
                *page_number > 0 && is_size(page_size)
            }
            Self::ListSessions { filters, max_results, .. } => {
                filters[0].name == "UserSessionId" && is_size(max_results)
            }
            Self::CreateSession { ttl, ttl_unit, envs, .. } => {
                let is_set = |Env { key, value }: &Env| !key.is_empty() && !value.is_empty();
                *ttl > 0 && ["second", "minute"].contains(&&**ttl_unit) && envs.iter().flatten().all(is_set)
            }
            _ => true,
        }
    }

    /// `None` if it names something that does not exist.
    fn perform(self, shared: &Shared, state: &mut State) -> Option<Value> {
        let describe = |session: &Session| {
            json!({
                "SessionId": session.id,
                "UserSessionId": session.name,
                "Status": session.status,
                "Endpoint": shared.endpoint(session),
            })
        };
        Some(match self {
            Self::ListSkillsBySkillSpace { skill_space_id, page_number, page_size } => {
                let (space, size) = (state.spaces.get(&skill_space_id)?, page_size.min(PAGE));
                let items = space.values().skip((page_number - 1) * size).take(size).map(|&position| {
                    let Published { id, version, name, description, .. } = &state.versions[position];
                    json!({"SkillId": id, "Version": version, "SkillName": name, "SkillDescription": description})
                });
                json!({"TotalCount": space.len(), "Items": items.collect::<Value>()})
            }
            Self::GetSkillVersion { id, skill_version } => {
                json!({"BucketName": BUCKET, "TosPath": version(state, &id, skill_version.as_deref())?.path()})
            }
            Self::GenTempTosObjectDownloadUrl { skill_id, skill_version } => {
                let path = version(state, &skill_id, Some(&skill_version))?.path();
                let url =
                    format!("http://{}/link/{BUCKET}/{path}?Authorization={}", shared.address, shared.key);
                json!({"SignedUrl": url})
            }
            Self::GetTool { tool_id } => json!({"ToolType": tool_type(&tool_id)?}),
            Self::ListSessions { tool_id, filters: [filter], max_results, next_token } => {
                tool_type(&tool_id)?;
                // Matches by prefix, since the real service does not promise an exact filter.
                let matches = |s: &&Session| s.tool_id == tool_id && s.name.starts_with(&filter.values[0]);
                let all: Vec<Value> = state.sessions.iter().filter(matches).map(describe).collect();
                let start = next_token.map_or(Some(0), |token| token.parse().ok())?;
                let end = all.len().min(start + max_results.min(PAGE));
                let token = if end < all.len() { end.to_string() } else { String::new() };
                json!({"SessionInfos": all.get(start..end)?, "NextToken": token})
            }
            Self::CreateSession { tool_id, user_session_id, .. } => {
                tool_type(&tool_id)?;
                let session = Session { id: random_id(), tool_id, name: user_session_id, status: "Starting" };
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

fn version<'a>(state: &'a State, id: &str, version: Option<&str>) -> Option<&'a Published> {
    state
        .versions
        .iter()
        .rfind(|skill| skill.id == id && version.is_none_or(|version| skill.version == version))
}

fn tool_type(tool_id: &str) -> Option<&'static str> {
    match tool_id {
        SKILL_TOOL => Some("Skill"),
        AIO_TOOL => Some("All-in-one"),
        CUSTOM_TOOL => Some("Private"),
        _ => None,
    }
}
