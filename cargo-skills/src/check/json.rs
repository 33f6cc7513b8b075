//! The shape of `check --format json`.

use serde::Serialize;
use skills_format::{Diagnostic, Report};

#[derive(Debug, Serialize)]
pub(super) struct Findings<'a> {
    skills: usize,
    diagnostics: &'a [Diagnostic],
}

impl<'a> From<&'a Report> for Findings<'a> {
    fn from(report: &'a Report) -> Self {
        Self { skills: super::skills_found(report), diagnostics: &report.diagnostics }
    }
}
