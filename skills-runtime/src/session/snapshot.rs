//! A conversation's state, and its stored form.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::approval::PendingCall;

/// The latest version of the stored form. A change to the structs below needs a new one.
const VERSION: u64 = 2;

/// The saved state of a [`Session`](crate::Session). Store it with serde, in a self-describing format such as JSON.
///
/// It has a format version, and later releases read earlier ones. Deserializing fails, with a message that says
/// why, if it is damaged or from a newer release. It holds the arguments of pending calls and is trusted, so keep
/// it where the user can neither read nor change it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionState {
    pub(super) progress: Progress,
}

impl SessionState {
    /// The same conversation with an empty workspace, for when the kept one that it names is gone.
    #[must_use]
    pub fn without_workspace(mut self) -> Self {
        self.progress.workspace = None;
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
    pub(super) pending: Vec<PendingCall>,
    /// The skills that eager activation must leave alone. Since version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) deactivated: BTreeSet<String>,
    /// The name of a kept workspace. Set only in a snapshot. Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) workspace: Option<String>,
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
        Some(1..=VERSION) => {}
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
