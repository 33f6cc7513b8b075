//! One prompt, and the model's turns until it answers.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use skills_runtime::__private::{Call, Recorder};
use skills_runtime::{Session, SkillRuntime};

use super::client::Client;
use super::report::cut;

const SYSTEM_PROMPT: &str =
    "You are a helpful assistant. The user cannot answer questions, so finish the task in this turn.";

pub(super) struct Conversation {
    recorder: Recorder,
    messages: Vec<Value>,
    pub(super) calls: Vec<Call>,
    /// Set once the model has replied with no call.
    pub(super) answer: Option<String>,
    pub(super) tokens: u64,
}

impl Conversation {
    pub(super) async fn start(runtime: &SkillRuntime, session: Session, prompt: &str) -> Self {
        let recorder = Recorder::new(runtime, session).await;
        let system = json!({"role": "system", "content": recorder.session.system_prompt(SYSTEM_PROMPT)});
        let messages = vec![system, json!({"role": "user", "content": prompt})];
        Self { recorder, messages, calls: Vec::new(), answer: None, tokens: 0 }
    }

    pub(super) fn session(&self) -> &Session {
        &self.recorder.session
    }

    pub(super) fn has_loaded(&self, skill: &str) -> bool {
        self.session().active_skills().iter().any(|active| active == skill)
    }

    /// Goes on for up to `turns` requests, until the model answers or `is_enough` holds.
    pub(super) async fn run(
        &mut self,
        client: &Client,
        turns: usize,
        is_enough: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        for _ in 0..turns {
            if self.answer.is_some() || is_enough(self) {
                break;
            }
            self.turn(client).await?;
        }
        Ok(())
    }

    async fn turn(&mut self, client: &Client) -> Result<()> {
        let reply = client.complete(&self.messages, &self.session().tools()).await?;
        ensure!(
            !reply.is_cut,
            "the server cut the model's reply short; raise its limit on tokens. The reply began: {}",
            cut(&reply.text(), 300)
        );
        self.tokens = self.tokens.saturating_add(reply.tokens);
        self.messages.push(reply.message.clone());
        let requested = reply.message["tool_calls"].as_array().map_or(&[][..], Vec::as_slice);
        if requested.is_empty() {
            self.answer = Some(reply.text());
        }
        // One at a time, since a replay must have the same order.
        for request in requested {
            let tool = request["function"]["name"].as_str().unwrap_or_default();
            let (output, call) = self.recorder.call(tool, arguments(&request["function"]["arguments"])).await;
            self.messages
                .push(json!({"role": "tool", "tool_call_id": request["id"], "content": output.text()}));
            self.calls.push(call);
        }
        Ok(())
    }
}

/// Arguments come as JSON in a string. What is no JSON stays a string, which the session refuses in words for the model.
fn arguments(sent: &Value) -> Value {
    sent.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| sent.clone())
}
