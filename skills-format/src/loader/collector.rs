//! Collects findings, and gives each its path and skill.

use super::finding::Finding;
use super::options::{Level, Levels};
use super::rule::Rule;

/// The findings in one skill, or in what lies between skills.
#[derive(Debug)]
pub(crate) struct Collector<'a> {
    levels: &'a Levels,
    folder_name: Option<String>,
    name: Option<String>,
    findings: Vec<Finding>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(levels: &'a Levels) -> Self {
        Self { levels, folder_name: None, name: None, findings: Vec::new() }
    }

    /// Says which folder later findings are about, for `rule@skill`.
    pub(crate) fn set_folder_name(&mut self, folder_name: Option<&str>) {
        self.folder_name = folder_name.map(str::to_owned);
    }

    /// Says which skill later findings are about, once its name has been read.
    pub(crate) fn set_name(&mut self, name: &str) {
        self.name = Some(name.to_owned());
    }

    pub(crate) fn level(&self, rule: Rule) -> Level {
        self.levels.of(rule, [self.name.as_deref(), self.folder_name.as_deref()])
    }

    /// Whether a check for `rule` is worth running.
    pub(crate) fn wants(&self, rule: Rule) -> bool {
        self.level(rule) > Level::Allow
    }

    /// Records a finding from a check of `path`. It is about that path, unless it names another.
    pub(crate) fn add(&mut self, path: &str, mut finding: Finding) {
        if let Some(fix) = &mut finding.fix {
            path.clone_into(&mut fix.file);
        }
        finding.place.path.get_or_insert_with(|| path.to_owned());
        let (name, folder_name) = (self.name.clone(), self.folder_name.clone());
        self.findings.push(Finding { name, folder_name, ..finding });
    }

    pub(crate) fn extend(&mut self, path: &str, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.add(path, finding);
        }
    }

    pub(crate) fn finish(self) -> Vec<Finding> {
        self.findings
    }
}
