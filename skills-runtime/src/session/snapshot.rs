//! A conversation's state, and its stored form.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::approval::{PendingApproval, distinct_name};
use crate::approval::Question;

/// The latest version of the stored form. A change to the structs below needs a new one.
const VERSION: u64 = 3;

/// The saved state of a [`Session`](crate::Session). Store it with serde, in a self-describing format such as JSON.
///
/// It has a format version, and later releases read earlier ones. Deserializing fails, with a message that says
/// why, if it is damaged or from a newer release. It holds the arguments of pending calls and is trusted, so keep
/// it where the user can neither read nor change it.
///
/// It holds no messages, context or skill text. After a deployment, a skill that is gone is ignored, and a held call
/// meets any guardrail that was added. If its arguments now resolve to something else, its earlier approvals no longer
/// count. The held calls of versions 1 and 2 can be approved once the runtime has an
/// [`approval_store`](crate::SkillRuntimeBuilder::approval_store).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionState {
    pub(super) progress: Progress,
}

impl SessionState {
    /// The same conversation with an empty workspace, for when its own was not kept, or is gone.
    #[must_use]
    pub fn without_workspace(mut self) -> Self {
        self.progress.workspace = None;
        self.progress.unkept_workspace = false;
        self
    }
}

/// What a conversation has done so far. It refers to skills and tools by name, so that a snapshot can still be
/// resumed after a deployment has changed the set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Progress {
    /// In the order of activation.
    pub(super) active: Vec<Active>,
    /// How often each tool that has a failure budget has failed in this run.
    pub(super) failures: BTreeMap<String, u64>,
    /// The message of the guardrail that ended this run.
    pub(super) aborted: Option<String>,
    #[serde(with = "stored_calls")]
    pub(super) pending: Vec<PendingApproval>,
    /// The skills that eager activation must leave alone. Since version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) deactivated: BTreeSet<String>,
    /// The name of a kept workspace. Set only in a snapshot. Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) workspace: Option<String>,
    /// Whether it had files in a workspace that was not kept. Set only in a snapshot. Since version 3.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) unkept_workspace: bool,
    /// The id of the only `Caller` that may resume it. Set only in a snapshot. Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) caller: Option<String>,
    /// The id of the first call that it held, by which the store's records show that they are its own. Since version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) conversation: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Active {
    pub(super) skill: String,
    /// Whether its instructions are in the system prompt, and not already in the conversation.
    pub(super) in_prompt: bool,
    /// The ids of the checklist items that are done.
    pub(super) ticked: Vec<String>,
}

impl Progress {
    pub(super) fn is_active(&self, skill: &str) -> bool {
        self.active.iter().any(|active| active.skill == skill)
    }
}

impl Serialize for SessionState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stored<'a> {
            version: u64,
            #[serde(flatten)]
            progress: &'a Progress,
        }

        Stored { version: VERSION, progress: &self.progress }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SessionState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(Value::deserialize(deserializer)?).map(|progress| Self { progress }).map_err(Error::custom)
    }
}

/// The version is read first, since it says what the rest means.
fn read(mut stored: Value) -> Result<Progress, String> {
    let damaged = |flaw: &dyn std::fmt::Display| format!("the session snapshot is damaged: {flaw}");
    match stored.as_object_mut().and_then(|stored| stored.remove("version")?.as_u64()) {
        Some(1 | 2) => upgrade_calls(&mut stored),
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Err(format!(
                "the session snapshot has the newer format version {newer}; this release reads up to {VERSION}"
            ));
        }
        _ => return Err(damaged(&"it has no valid `version`")),
    }
    let progress: Progress = serde_path_to_error::deserialize(stored).map_err(|error| damaged(&error))?;
    let mut ids = HashSet::new();
    if !progress.pending.iter().all(|held| ids.insert(&held.id)) {
        return Err(damaged(&"an approval is in it twice"));
    }
    Ok(progress)
}

/// Brings the held calls of versions 1 and 2 to today's form. Each named the guardrails that it had `passed`, the last
/// of which had asked. What is damaged is left for deserializing to report.
fn upgrade_calls(stored: &mut Value) {
    if let Some(first) = stored.pointer("/pending/0/id").cloned() {
        stored["conversation"] = first;
    }
    let calls = stored.get_mut("pending").and_then(Value::as_array_mut).into_iter().flatten();
    for call in calls.filter_map(Value::as_object_mut) {
        let Some(Value::Array(passed)) = call.remove("passed") else { continue };
        let mut names = passed.iter().filter_map(Value::as_str);
        let asking = names.next_back().unwrap_or_default();
        call.insert("guardrail".to_owned(), distinct_name(asking, names).into());
        call.insert("legacy".to_owned(), true.into());
    }
}

/// The stored form of the held calls, which has more than a `PendingApproval` serializes for a person.
mod stored_calls {
    use super::{Deserialize, Deserializer, PendingApproval, Question, Serialize, Serializer, Value};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Call {
        id: String,
        tool: String,
        arguments: Value,
        guardrail: String,
        reason: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        legacy: bool,
    }

    pub(super) fn serialize<S: Serializer>(
        calls: &[PendingApproval],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(calls.iter().cloned().map(|PendingApproval { id, question, is_legacy }| {
            let Question { tool, arguments, guardrail, reason } = *question;
            Call { id, tool, arguments, guardrail, reason, legacy: is_legacy }
        }))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        stored: D,
    ) -> Result<Vec<PendingApproval>, D::Error> {
        let pending = |Call { id, tool, arguments, guardrail, reason, legacy }| PendingApproval {
            id,
            question: Box::new(Question { tool, arguments, guardrail, reason }),
            is_legacy: legacy,
        };
        Ok(Vec::deserialize(stored)?.into_iter().map(pending).collect())
    }
}
