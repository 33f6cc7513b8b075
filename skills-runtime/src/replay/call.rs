//! One recorded call, and what of its answer has to stay the same.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::TextDiff;

use crate::wording::shortened;

/// How the answer of a script or a command starts.
const EXIT_CODE: &str = "exit code: ";

/// How much of a call's arguments is shown above its diff.
const ARGUMENT_CHARS: usize = 200;

/// A call and its answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The name that was called.
    pub tool: String,
    /// As the model wrote them.
    pub arguments: Value,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) is_error: bool,
    /// Its lines. Without them, any answer will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Vec<String>>,
    /// If set, only the exit code in the answer counts.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) varies: bool,
    /// The files that it made in `outputs`, each with its SHA-256 unless that varies.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) files: BTreeMap<String, Option<String>>,
}

impl Call {
    pub(super) fn is_workspace_tool(&self) -> bool {
        ["run_skill_script", "bash", "read_file", "write_file", "edit_file"].contains(&self.tool.as_str())
    }

    pub(super) fn has_exit_code(&self) -> bool {
        self.answer.iter().flatten().next().is_some_and(|line| line.starts_with(EXIT_CODE))
    }

    /// Stops counting the text and the contents of files that were not the same `again`.
    pub(super) fn allow_variation(&mut self, again: &Self) {
        self.varies = self.answer.is_some() && self.answer != again.answer;
        for (path, hash) in &mut self.files {
            if again.files.get(path) != Some(hash) {
                *hash = None;
            }
        }
        *self = self.counted(self);
    }

    /// A diff from this call's answer to the one that it got `again`, if they differ in what counts.
    pub(super) fn diff(&self, again: &Self) -> Option<String> {
        (self.counted(self) != self.counted(again)).then(|| {
            let (recorded, now) = (self.text(), again.text());
            let diff =
                TextDiff::from_lines(&recorded, &now).unified_diff().header("recorded", "now").to_string();
            let arguments = self.arguments.to_string();
            format!("{} {}\n{}", self.tool, shortened(&arguments, ARGUMENT_CHARS), diff.trim_end())
        })
    }

    /// This call with the answer of `other`, less what this one does not count.
    fn counted(&self, other: &Self) -> Self {
        let mut answer = other.answer.clone().filter(|_| self.answer.is_some());
        if let Some(lines) = answer.as_mut().filter(|_| self.varies) {
            lines.truncate(other.has_exit_code().into());
        }
        let files = other
            .files
            .iter()
            .map(|(path, hash)| (path.clone(), hash.clone().filter(|_| self.files.get(path) != Some(&None))));
        Self { is_error: other.is_error, answer, files: files.collect(), ..self.clone() }
    }

    fn text(&self) -> String {
        let failure = self.is_error.then(|| "[the call failed]".to_owned());
        let files = self.files.iter().map(|(path, hash)| {
            format!("[{path} has the SHA-256 {}]", hash.as_deref().unwrap_or("that varies"))
        });
        let lines = failure.into_iter().chain(self.answer.iter().flatten().cloned()).chain(files);
        lines.map(|line| line + "\n").collect()
    }
}
