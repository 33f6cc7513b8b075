//! How one test ended. This is also its shape in `--format json`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub(super) struct TestResult {
    pub(super) skill: String,
    pub(super) name: String,
    pub(super) verdict: Verdict,
    #[serde(flatten)]
    pub(super) place: Place,
    /// What follows the verdict on its line.
    pub(super) notes: Vec<String>,
    /// Why it did not pass.
    pub(super) details: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) trigger: Option<Trigger>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) with_skill: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) without_skill: Option<Score>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    #[default]
    Passed,
    Failed,
    /// It could not be carried out, which says nothing about the skill.
    Error,
    Ignored,
}

/// Where a test is written.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Place {
    pub(super) path: String,
    pub(super) line: Option<usize>,
    pub(super) column: Option<usize>,
}

/// What came of a query's runs.
#[derive(Debug, Default, Serialize)]
pub(super) struct Trigger {
    pub(super) is_expected: bool,
    /// Those that the model finished.
    pub(super) runs: usize,
    pub(super) loaded: usize,
    /// How often each other skill was loaded in a run that did not load this one.
    pub(super) instead: BTreeMap<String, usize>,
}

/// What came of one run of a case.
#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Score {
    pub(super) passed: bool,
    /// As the server counted them, without the judge's.
    pub(super) tokens: u64,
}

impl TestResult {
    pub(super) fn ignored(self, reason: String) -> Self {
        Self { verdict: Verdict::Ignored, notes: vec![reason], ..self }
    }

    pub(super) fn fail(&mut self, details: String) {
        (self.verdict, self.details) = (Verdict::Failed, details);
    }

    pub(super) fn is_bad(&self) -> bool {
        matches!(self.verdict, Verdict::Failed | Verdict::Error)
    }

    pub(super) fn title(&self) -> String {
        format!("{}::{}", self.skill, self.name)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))
    }
}
