//! The agent in a sandbox of the type `Skill`, over A2A. It has no model, but really runs a skill's script.

use std::error::Error;
use std::sync::Arc;

use axum::Json;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use skills_runtime::{Context, Scripts, SkillRuntime, SkillSet};

use crate::server::{Answer, Call, parse, require};
use crate::state::{Shared, random_id};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    jsonrpc: String,
    id: String,
    method: String,
    params: Value,
}

#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase", deny_unknown_fields)]
enum Method {
    #[serde(rename = "message/send")]
    Send { message: Message, metadata: Owner, configuration: Configuration },
    #[serde(rename = "tasks/get")]
    Get {
        id: String,
        #[serde(rename = "historyLength")]
        _history_length: Option<u32>,
    },
    #[serde(rename = "tasks/cancel")]
    Cancel { id: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    kind: String,
    #[serde(rename = "messageId")]
    id: String,
    role: String,
    parts: [Part; 1],
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Part {
    Text { text: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Owner {
    user_id: String,
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Configuration {
    blocking: bool,
    history_length: u32,
}

pub(crate) fn answer(shared: &Arc<Shared>, call: &Call) -> Answer {
    let Request { jsonrpc, id: request_id, method, params } = parse(call.json())?;
    require(jsonrpc == "2.0", "the protocol must be JSON-RPC 2.0")?;
    let mut state = shared.lock();
    let (id, task) = match parse(json!({method: params}))? {
        Method::Send { message, metadata, configuration } => {
            require(message.kind == "message" && message.role == "user", "it must be a user's message")?;
            require(
                ![message.id, metadata.user_id, metadata.session_id].contains(&String::new()),
                "an id is empty",
            )?;
            require(!configuration.blocking && configuration.history_length > 0, "the task must be polled")?;
            let (id, [Part::Text { text }]) = (random_id(), message.parts);
            state.tasks.insert(id.clone(), json!({"status": {"state": "working"}}));
            if state.reported.is_none() {
                tokio::spawn(work(Arc::clone(shared), id.clone(), text));
            }
            (id, Some(json!({"status": {"state": "submitted"}})))
        }
        Method::Get { id, .. } => {
            let task = state.tasks.get(&id).map(|task| state.reported.as_ref().unwrap_or(task).clone());
            (id, task)
        }
        Method::Cancel { id } => {
            let task = state.tasks.get_mut(&id).map(|task| {
                *task = json!({"status": {"state": "canceled"}});
                task.clone()
            });
            (id, task)
        }
    };
    let mut response = json!({"jsonrpc": "2.0", "id": request_id});
    match task {
        Some(mut task) => {
            (task["kind"], task["id"]) = ("task".into(), id.into());
            response["result"] = task;
        }
        None => response["error"] = json!({"code": -32001, "message": "Task not found"}),
    }
    Ok(Json(response).into_response())
}

async fn work(shared: Arc<Shared>, id: String, prompt: String) {
    let parts = |text: String| json!({"parts": [{"kind": "text", "text": text}]});
    let task = match run_script(&shared, &prompt).await {
        Ok(text) => json!({"status": {"state": "completed"}, "artifacts": [parts(text)]}),
        Err(error) => json!({"status": {"state": "failed", "message": parts(error.to_string())}}),
    };
    shared.lock().tasks.insert(id, task);
}

async fn run_script(shared: &Shared, prompt: &str) -> Result<String, Box<dyn Error + Send + Sync>> {
    let skills = SkillSet::new(shared.lock().skills.values().cloned())?;
    let name = skills.names().find(|name| prompt.contains(name)).ok_or("the task names no skill")?;
    let mut words = prompt.split_whitespace().skip_while(|word| !word.starts_with("scripts/"));
    let path = words.next().ok_or("the task names no script")?;
    let call = json!({"name": name, "path": path, "args": words.collect::<Value>()});

    let scripts = Scripts::unconfined().workspaces_in(&shared.folder);
    let runtime = SkillRuntime::builder(&skills).scripts(scripts).build()?;
    let output = runtime.session(Context::new()).await.call("run_skill_script", call).await?;
    if output.is_error() { Err(output.text().into()) } else { Ok(output.text().to_owned()) }
}
