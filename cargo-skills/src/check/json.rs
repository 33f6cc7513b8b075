//! The shape of `check --format json`.

use serde::Serialize;
use skills_format::{Diagnostic, Report};

#[derive(Debug, Serialize)]
pub(super) struct Findings<'a> {
    skills: usize,
    diagnostics: Vec<Finding<'a>>,
}

#[derive(Debug, Serialize)]
struct Finding<'a> {
    rule: &'static str,
    severity: String,
    skill: Option<&'a str>,
    path: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    help: &'a str,
}

impl<'a> From<&'a Report> for Findings<'a> {
    fn from(report: &'a Report) -> Self {
        let diagnostics = report.diagnostics.iter().map(Finding::from).collect();
        Self { skills: super::skills_found(report), diagnostics }
    }
}

impl<'a> From<&'a Diagnostic> for Finding<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        Self {
            rule: diagnostic.rule().name(),
            severity: diagnostic.severity().to_string(),
            skill: diagnostic.skill(),
            path: diagnostic.path(),
            line: diagnostic.line(),
            column: diagnostic.column(),
            message: diagnostic.message(),
            help: diagnostic.help(),
        }
    }
}
