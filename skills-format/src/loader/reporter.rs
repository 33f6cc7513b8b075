//! Collects diagnostics, and gives each its path, skill and severity.

use super::diagnostic::{Diagnostic, Severity};
use super::options::{Level, Levels};
use super::rule::Rule;
use crate::path;

/// The diagnostics of one skill, or of what lies between skills.
#[derive(Debug)]
pub(crate) struct Reporter<'a> {
    label: &'a str,
    levels: &'a Levels,
    folder_name: Option<String>,
    name: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn new(label: &'a str, levels: &'a Levels) -> Self {
        Self { label, levels, folder_name: None, name: None, diagnostics: Vec::new() }
    }

    /// Says which folder later diagnostics are about, for `rule@skill`.
    pub(crate) fn set_folder_name(&mut self, folder_name: Option<&str>) {
        self.folder_name = folder_name.map(str::to_owned);
    }

    /// Says which skill later diagnostics are about, once its name has been read.
    pub(crate) fn set_name(&mut self, name: &str) {
        self.name = Some(name.to_owned());
    }

    pub(crate) fn level(&self, rule: Rule) -> Level {
        let names: Vec<&str> = self.name.iter().chain(&self.folder_name).map(String::as_str).collect();
        self.levels.of(rule, &names)
    }

    /// Whether a check for `rule` is worth running.
    pub(crate) fn wants(&self, rule: Rule) -> bool {
        self.level(rule) > Level::Allow
    }

    /// How diagnostics show the path `file` of the tree.
    pub(crate) fn shown(&self, file: &str) -> String {
        path::join(self.label, file)
    }

    /// Records a diagnostic about the path `file` of the tree, unless its rule is allowed.
    pub(crate) fn report(&mut self, file: &str, mut diagnostic: Diagnostic) {
        let level = self.level(diagnostic.rule());
        let details = &mut diagnostic.0;
        details.severity = match level {
            Level::Allow => return,
            Level::Warn => Severity::Warning,
            Level::Deny | Level::Forbid => Severity::Error,
        };
        details.place.path = Some(self.shown(file));
        details.skill = self.name.as_ref().or(self.folder_name.as_ref()).cloned();
        if let Some(fix) = &mut details.fix {
            file.clone_into(&mut fix.file);
        }
        diagnostic.offer_waiver();
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    pub(crate) fn finish(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}
