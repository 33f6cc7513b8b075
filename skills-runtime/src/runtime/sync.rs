//! Installs the skills' locked packages.

use std::path::PathBuf;
use std::{error, fmt};

use crate::{Skill, SkillRuntime};

impl SkillRuntime {
    /// Installs those of the skills' locked packages that are not installed yet, with `uv` and `npm`.
    ///
    /// Nothing else downloads, unless [`sync_on_use`](crate::Scripts::sync_on_use) is on. It does nothing without
    /// scripts on this machine.
    ///
    /// # Errors
    /// If the packages of some skills cannot be installed. Those of the others are.
    pub async fn sync(&self) -> Result<(), SyncError> {
        let Some(runner) = &self.settings().runner else { return Ok(()) };
        let mut failures = Vec::new();
        for skill in &self.skills() {
            if let Err(reason) = runner.install(skill).await {
                failures.push((skill.name().to_owned(), reason.to_string()));
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(SyncError { failures }) }
    }

    /// The first of `names` that a script of `skill` would find.
    #[doc(hidden)]
    pub async fn find_program(&self, skill: &Skill, names: &[String]) -> Option<PathBuf> {
        self.settings().runner.as_ref()?.find_program(skill, names).await
    }
}

/// The skills whose packages [`SkillRuntime::sync`] could not install.
#[derive(Debug)]
pub struct SyncError {
    failures: Vec<(String, String)>,
}

impl SyncError {
    /// Each skill's name, and the reason.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &str)> {
        self.failures.iter().map(|(skill, reason)| (skill.as_str(), reason.as_str()))
    }
}

impl fmt::Display for SyncError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |(skill, reason)| format!("the packages of `{skill}` cannot be installed: {reason}");
        f.write_str(&self.failures().map(describe).collect::<Vec<_>>().join("; "))
    }
}

impl error::Error for SyncError {}
