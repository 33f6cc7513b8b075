//! What a store holds about one call, and its stored form.
//!
//! A record is a list that only grows, and a store adds an entry only for a writer that has seen all the earlier ones.
//! So of any number of sessions that settle a call at once, exactly one takes each step:
//!
//! ```text
//! Held -> Approved -> Claimed -> Answered
//!            '-> Held, if another guardrail asks, or Answered, if one rejects
//! Denied may follow Held or Approved.
//! ```

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ApprovalStore;
use crate::tool::callback::{CALLBACK_TIMEOUT, supervised};
use crate::{Image, ToolOutput};

/// The latest version of an entry's stored form. A change to the types below needs a new one.
const VERSION: u64 = 1;

/// Starts the id under which a store keeps a call of a version 1 or 2 snapshot.
pub(super) const LEGACY_PREFIX: &str = "legacy-";

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum Entry {
    Held {
        conversation: String,
        caller: Option<String>,
        question: Question,
    },
    Approved {
        guardrail: String,
        by: Option<String>,
    },
    Denied {
        guardrail: String,
        by: Option<String>,
        reason: Option<String>,
    },
    /// The tool is about to run.
    Claimed,
    Answered(Answer),
}

/// What a person is asked to approve.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
    pub(crate) guardrail: String,
    pub(crate) reason: String,
}

/// A [`ToolOutput`], with its images in hexadecimal.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    text: String,
    is_error: bool,
    images: Vec<String>,
    files: Vec<String>,
}

/// One call's entries, as they were when they were last read. An error says how the store failed.
pub(crate) struct Record<'a> {
    store: &'a dyn ApprovalStore,
    key: String,
    entries: Vec<Entry>,
}

impl<'a> Record<'a> {
    /// The record of the call `id`, with nothing read yet.
    pub(crate) fn new(store: &'a dyn ApprovalStore, id: &str, is_legacy: bool) -> Self {
        let prefix = if is_legacy { LEGACY_PREFIX } else { "" };
        Self { store, key: format!("{prefix}{id}"), entries: Vec::new() }
    }

    pub(crate) async fn read(&mut self) -> Result<(), String> {
        let entries = in_time(|| self.store.read(&self.key)).await?;
        self.entries = entries.iter().map(|entry| Entry::parse(entry)).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Adds `entry`. If someone else has changed the record meanwhile, it reads that instead and gives false.
    pub(crate) async fn append(&mut self, entry: Entry) -> Result<bool, String> {
        let (position, text) = (self.entries.len(), entry.to_json());
        if in_time(|| self.store.append(&self.key, position, &text)).await? {
            self.entries.push(entry);
            return Ok(true);
        }
        self.read().await?;
        if self.entries.len() == position {
            return Err("it refused an entry, though the call has not changed".to_owned());
        }
        Ok(false)
    }

    /// `None` if the store does not know the call.
    pub(crate) fn last(&self) -> Option<&Entry> {
        self.entries.last()
    }

    pub(crate) fn conversation(&self) -> Option<&str> {
        let Entry::Held { conversation, .. } = self.entries.first()? else { return None };
        Some(conversation)
    }

    /// The latest question, unless the call is settled.
    pub(crate) fn open_question(&self) -> Option<&Question> {
        match &self.entries[..] {
            [.., Entry::Held { question, .. }]
            | [.., Entry::Held { question, .. }, Entry::Approved { .. }] => Some(question),
            _ => None,
        }
    }

    pub(crate) fn is_approved(&self, asked: &Question) -> bool {
        self.entries.windows(2).any(|pair| {
            matches!(pair, [Entry::Held { question, .. }, Entry::Approved { .. }] if question.is_same_as(asked))
        })
    }
}

async fn in_time<T, F: Future<Output = io::Result<T>>>(start: impl FnOnce() -> F) -> Result<T, String> {
    let result = supervised(Some(CALLBACK_TIMEOUT), start).await.map_err(|fault| format!("it {fault}"))?;
    result.map_err(|error| error.to_string())
}

impl Entry {
    /// Whether nothing can follow it.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Denied { .. } | Self::Answered(_))
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let damaged = |flaw: &dyn std::fmt::Display| format!("an entry is damaged: {flaw}");
        let stored: Value = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        match stored["version"].as_u64() {
            Some(VERSION) => Self::deserialize(stored).map_err(|error| damaged(&error)),
            Some(newer) if newer > VERSION => Err(format!(
                "an entry has the newer format version {newer}; this release reads up to {VERSION}"
            )),
            _ => Err(damaged(&"it has no valid `version`")),
        }
    }

    fn to_json(&self) -> String {
        let mut stored = serde_json::json!(self);
        stored["version"] = VERSION.into();
        stored.to_string()
    }
}

impl Question {
    /// The reason is left out, since a guardrail may word it anew each time.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.tool == other.tool
            && self.guardrail == other.guardrail
            && is_same(&self.arguments, &other.arguments)
    }
}

/// Equality, but for the last digits of a float, which a trip through JSON text can change.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        _ => match (left.as_f64(), right.as_f64()) {
            (Some(a), Some(b)) if left.is_f64() || right.is_f64() => (a - b).abs() <= a.abs() * 1e-14,
            _ => left == right,
        },
    }
}

impl From<&ToolOutput> for Answer {
    fn from(output: &ToolOutput) -> Self {
        let images = output.images().map(|image| hex::encode(image.bytes())).collect();
        Self { text: output.text.clone(), is_error: output.is_error, images, files: output.files.clone() }
    }
}

impl From<&Answer> for ToolOutput {
    /// An image that this release would not show a model is left out.
    fn from(answer: &Answer) -> Self {
        let images =
            answer.images.iter().filter_map(|text| Image::new(hex::decode(text).ok()?).ok()).collect();
        Self { text: answer.text.clone(), is_error: answer.is_error, images, files: answer.files.clone() }
    }
}
