//! What `install`, `uninstall` and `status` found and did in each folder.

use std::fmt::Debug;
use std::path::Path;

use serde_json::{Value, json};
use skills_runtime::{InstallError, InstallOutcome, InstallState, InstalledSkill};

use super::output::{Exit, Format, columns, remark};
use crate::agents::Folder;

#[derive(Default)]
pub(super) struct Report {
    /// Each skill's folder, with the agents that read it.
    rows: Vec<(InstalledSkill, Vec<&'static str>)>,
    has_failed: bool,
}

impl Report {
    /// Runs `operation` in each folder. A failure is printed, and does not stop the other folders.
    pub(super) fn collect(
        folders: Vec<Folder>,
        operation: impl Fn(&Path) -> Result<Vec<InstalledSkill>, InstallError>,
    ) -> Self {
        let mut report = Self::default();
        for Folder { path, agents } in folders {
            match operation(&path) {
                Ok(skills) => report.rows.extend(skills.into_iter().map(|skill| (skill, agents.clone()))),
                Err(error) => {
                    remark("error", &error.to_string());
                    report.has_failed = true;
                }
            }
        }
        report
    }

    /// Runs `operation` in a deprecated folder too. There, only the copies that this program installed are reported.
    pub(super) fn and_earlier(
        mut self,
        folder: Option<Folder>,
        operation: impl Fn(&Path) -> Result<Vec<InstalledSkill>, InstallError>,
    ) -> Self {
        let Self { mut rows, has_failed } = Self::collect(Vec::from_iter(folder), operation);
        rows.retain(|(skill, _)| !matches!(skill.state(), InstallState::Missing | InstallState::Foreign));
        self.rows.extend(rows);
        self.has_failed |= has_failed;
        self
    }

    pub(super) fn exit(&self) -> Exit {
        if self.has_failed { Exit::Error } else { Exit::Success }
    }

    pub(super) fn is_all_current(&self) -> bool {
        self.skills().all(|skill| skill.state() == InstallState::Current)
    }

    pub(super) fn print_states(&self, format: Format) -> Result<(), String> {
        let lines: Vec<_> = self.skills().map(|skill| line(name(skill.state()), skill)).collect();
        format
            .print(&columns(&lines), &self.rows.iter().map(|(skill, agents)| object(skill, agents)).collect())
    }

    pub(super) fn print_outcomes(&self, format: Format, is_dry_run: bool) -> Result<(), String> {
        let label = |skill: &InstalledSkill| match (skill.outcome(), skill.state()) {
            (InstallOutcome::Unchanged, InstallState::Missing) => "not installed".to_owned(),
            (InstallOutcome::Unchanged, _) => name(skill.outcome()),
            (InstallOutcome::Kept, _) => format!("kept ({})", name(skill.state())),
            _ if is_dry_run => format!("would be {}", name(skill.outcome())),
            _ => name(skill.outcome()),
        };
        let lines: Vec<_> = self.skills().map(|skill| line(label(skill), skill)).collect();
        let objects = self.rows.iter().map(|(skill, agents)| {
            let mut object = object(skill, agents);
            object["outcome"] = name(skill.outcome()).into();
            object
        });
        format.print(&columns(&lines), &objects.collect())
    }

    /// Mentions `--force` if a skill was kept in one of the states that the flag `overrides`.
    pub(super) fn advise_force(&self, overrides: &[InstallState]) {
        if self
            .skills()
            .any(|skill| skill.outcome() == InstallOutcome::Kept && overrides.contains(&skill.state()))
        {
            remark(
                "warning",
                "some folders were kept because they may hold your work; --force discards their content",
            );
        }
    }

    fn skills(&self) -> impl Iterator<Item = &InstalledSkill> {
        self.rows.iter().map(|(skill, _)| skill)
    }
}

fn line(label: String, skill: &InstalledSkill) -> (String, String) {
    (label, skill.path().display().to_string())
}

fn object(skill: &InstalledSkill, agents: &[&str]) -> Value {
    let state = name(skill.state());
    json!({"name": skill.name(), "path": skill.path().to_string_lossy(), "agents": agents, "state": state})
}

/// The name of a state or an outcome. These are part of the JSON output, so the tests pin each one.
fn name(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
