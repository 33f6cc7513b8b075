//! Sends one task over the A2A protocol, and follows it to its end.

use std::time::Duration;

use serde_json::{Value, json};
use uuid::Uuid;

use super::task::Task;
use crate::http::{self, Backoff};
use crate::sandbox::{Endpoint, Repeat};
use crate::{Conversation, Error};

pub(super) const OUTCOME_UNKNOWN: &str =
    "its outcome is unknown, so check before you repeat anything that changes data";

const HISTORY_LENGTH: u32 = 20;

/// Gives the final text of the sandbox's agent.
pub(super) async fn delegate(
    endpoint: Endpoint,
    owner: &Conversation,
    prompt: &str,
) -> Result<String, Error> {
    let agent = Agent(endpoint.with_token("inbound_auth", owner.token.as_deref())?);
    // A sandbox reports ready before its agent listens, and until then the gateway fails. Sending the task twice is
    // unsafe, so this waits by asking about a task that does not exist.
    agent.call("tasks/get", json!({"id": random_id()}), Repeat::Freely).await?;

    let ended = agent.start_and_follow(owner, prompt).await;
    let task = ended.map_err(|error| Error::Sandbox(format!("{error}; {OUTCOME_UNKNOWN}")))?;
    let answer = task.answer().map(|text| agent.0.secrets.hide(&text));
    match task.final_state() {
        Some("completed") => Ok(answer.unwrap_or_else(|| "The task is complete, with no text.".to_owned())),
        state => Err(Error::Sandbox(format!(
            "the task ended as `{}`: {}",
            state.unwrap_or_default(),
            answer.as_deref().unwrap_or("no reason was given")
        ))),
    }
}

#[derive(Clone)]
struct Agent(Endpoint);

impl Agent {
    async fn start_and_follow(&self, owner: &Conversation, prompt: &str) -> Result<Task, Error> {
        let message = json!({
            "message": {
                "kind": "message",
                "messageId": random_id(),
                "role": "user",
                "parts": [{"kind": "text", "text": prompt}],
            },
            "metadata": {"user_id": owner.user, "session_id": owner.id},
            "configuration": {"blocking": false, "historyLength": HISTORY_LENGTH},
        });
        let agent = self.clone();
        let (mut task, mut running) = http::to_its_end(async move {
            let task = agent.task("message/send", message, Repeat::Never).await?;
            let id = Some(task.id().to_owned());
            Ok((task, Running { agent, id }))
        })
        .await?;
        let question = json!({"id": task.id(), "historyLength": HISTORY_LENGTH});
        let mut backoff = Backoff::polling(Duration::from_secs(16));
        while task.final_state().is_none() {
            backoff.pause().await;
            task = self.task("tasks/get", question.clone(), Repeat::Freely).await?;
        }
        running.id = None;
        Ok(task)
    }

    async fn task(&self, method: &'static str, params: Value, repeat: Repeat) -> Result<Task, Error> {
        let mut response = self.call(method, params, repeat).await?;
        if let Some(error) = response.get("error").filter(|error| !error.is_null()) {
            let reason = self.0.secrets.excerpt(error["message"].as_str().unwrap_or("no reason was given"));
            return Err(Error::Sandbox(format!("the sandbox refused {method}: {reason}")));
        }
        let task = response.get_mut("result").map(Value::take).and_then(Task::new);
        task.ok_or_else(|| Error::reply(method, "it is not a task"))
    }

    async fn call(&self, method: &'static str, params: Value, repeat: Repeat) -> Result<Value, Error> {
        let mut request = json!({"jsonrpc": "2.0", "id": random_id(), "method": method});
        request["params"] = params;
        self.0.post(method, &["a2a"], &request, repeat).await
    }
}

/// Cancels a task that nobody waits for any more.
struct Running {
    agent: Agent,
    id: Option<String>,
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some(id) = self.id.take() else { return };
        let agent = self.agent.clone();
        http::in_background("cancel a task", async move {
            agent.task("tasks/cancel", json!({"id": id}), Repeat::Freely).await.map(drop)
        });
    }
}

fn random_id() -> String {
    Uuid::new_v4().simple().to_string()
}
