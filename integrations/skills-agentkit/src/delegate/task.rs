//! Reads the state and the answer of an A2A task.

use serde_json::Value;

/// The states in which a task stays until the client acts.
const FINAL_STATES: [&str; 6] =
    ["completed", "failed", "canceled", "rejected", "input-required", "auth-required"];

/// Read leniently, since an odd part must not lose the answer of work that has been done.
pub(super) struct Task(Value);

impl Task {
    pub(super) fn new(value: Value) -> Option<Self> {
        let task = Self(value);
        (!task.id().is_empty() && task.0["status"].is_object()).then_some(task)
    }

    pub(super) fn id(&self) -> &str {
        self.0["id"].as_str().unwrap_or_default()
    }

    pub(super) fn final_state(&self) -> Option<&'static str> {
        FINAL_STATES.into_iter().find(|&state| self.0["status"]["state"] == state)
    }

    /// The agent's final answer. For a task that did not complete, the status message takes priority over any
    /// artifacts.
    pub(super) fn answer(&self) -> Option<String> {
        let status = || text(&self.0["status"]["message"]);
        let reason = status().filter(|_| self.final_state() != Some("completed"));
        reason
            .or_else(|| self.artifacts_text())
            .or_else(status)
            .or_else(|| self.last_said())
            .or_else(|| self.data())
    }

    fn artifacts_text(&self) -> Option<String> {
        let texts: Vec<String> = items(&self.0["artifacts"]).filter_map(text).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    fn last_said(&self) -> Option<String> {
        let is_agents = |message: &&Value| matches!(message["role"].as_str(), Some("agent" | "assistant"));
        items(&self.0["history"]).rev().filter(is_agents).find_map(text)
    }

    /// The artifacts' file and data parts, as JSON.
    fn data(&self) -> Option<String> {
        let parts: Value = items(&self.0["artifacts"]).flat_map(parts).cloned().collect();
        parts.get(0).map(|_| parts.to_string())
    }
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The parts of a message or an artifact, without the agent's private reasoning.
fn parts(holder: &Value) -> impl Iterator<Item = &Value> {
    items(&holder["parts"]).filter(|part| part["metadata"]["adk_thought"] != true)
}

fn text(holder: &Value) -> Option<String> {
    let texts = parts(holder).filter_map(|part| part["text"].as_str().or(part["textPart"]["text"].as_str()));
    Some(texts.collect::<String>()).filter(|text| !text.is_empty())
}
