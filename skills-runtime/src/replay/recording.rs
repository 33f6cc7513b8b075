//! The stored form of a case that passed. `tests/api/replay/v1` has a sample.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use skills_format::manifest::sha256;

use super::{Call, Uploads};
use crate::Skill;

const VERSION: u64 = 1;

/// Their answers change with any edit of any skill's text, which is no fault. So they only have to succeed.
const UNCOMPARED_TOOLS: [&str; 3] = ["list_skills", "load_skill", "search_skills"];

/// The calls that a model made in one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    version: u64,
    #[serde(default)]
    model: Option<String>,
    /// As the case had it then.
    #[serde(default)]
    pub prompt: Option<String>,
    /// Of the instructions that the model followed. One that was written by hand has none.
    #[serde(default)]
    instructions_sha256: Option<String>,
    /// The case's files.
    #[serde(default, skip_serializing_if = "Uploads::is_empty")]
    pub uploads: Uploads,
    /// Whether one of its programs could reach a host.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) uses_network: bool,
    pub(super) calls: Vec<Call>,
}

impl Recording {
    /// Keeps those of `calls` that say something about `skill`, and not only about the model's slips.
    pub fn new(skill: &Skill, model: &str, prompt: &str, uploads: Uploads, calls: Vec<Call>) -> Self {
        let kept = calls.into_iter().filter_map(|call| {
            if call.is_error && !call.has_exit_code() {
                // The command line lacks the program's tools, but the program's own test can run them.
                let is_listed = skill.allowed_tools().any(|tool| tool == call.tool);
                (is_listed && !call.is_workspace_tool()).then_some(Call {
                    is_error: false,
                    answer: None,
                    ..call
                })
            } else if UNCOMPARED_TOOLS.contains(&call.tool.as_str()) {
                Some(Call { answer: None, ..call })
            } else {
                Some(call)
            }
        });
        Self {
            version: VERSION,
            model: Some(model.to_owned()),
            prompt: Some(prompt.to_owned()),
            instructions_sha256: Some(sha256(skill.instructions().as_bytes())),
            uploads,
            uses_network: false,
            calls: kept.collect(),
        }
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        let malformed = |error| format!("the recording is malformed: {error}");
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            VERSION => serde_json::from_str(text).map_err(malformed),
            other => Err(format!(
                "the recording has version {other}, and this release reads only {VERSION}; upgrade"
            )),
        }
    }

    pub(super) fn is_older_than(&self, skill: &Skill) -> bool {
        self.instructions_sha256.as_ref().is_some_and(|hash| *hash != sha256(skill.instructions().as_bytes()))
    }
}
