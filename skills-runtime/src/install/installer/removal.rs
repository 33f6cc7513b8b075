//! Uninstalls, and the removal of skills that their owner no longer ships.

use std::path::Path;
use std::{fs, io};

use super::Installer;
use crate::SkillSet;
use crate::install::InstallOutcome::{Kept, Removed, Unchanged};
use crate::install::InstallState::{self, Current, Foreign, Missing, Modified, Outdated};
use crate::install::record::Record;
use crate::install::staging::Staging;
use crate::install::{InstallError, InstalledSkill};

impl Installer {
    /// Removes the owner's unedited skills, whether or not `skills` still has them. A foreign skill is never removed.
    ///
    /// # Errors
    /// If `folder` cannot be read, or a skill cannot be removed.
    pub fn uninstall(
        &self,
        skills: &SkillSet,
        folder: impl AsRef<Path>,
    ) -> Result<Vec<InstalledSkill>, InstallError> {
        let root = folder.as_ref();
        let staging = if root.exists() { self.lock(root) } else { Ok(None) };
        let staging = staging.map_err(|error| InstallError::reading(root, error))?;
        let mut report = Vec::new();
        for skill in skills {
            let path = root.join(skill.name());
            let state = self.record_of(skill).and_then(|record| record.state_of(&path));
            let state = match state.map_err(|error| InstallError::reading(&path, error))? {
                // The same files, but no install wrote them.
                Current if Record::read(&path).is_none() => Foreign,
                state => state,
            };
            report.push(self.remove(root, skill.name(), state, staging.as_ref())?);
        }
        report.extend(self.remove_retired(skills, root, staging.as_ref())?);
        Ok(report)
    }

    fn remove(
        &self,
        root: &Path,
        name: &str,
        state: InstallState,
        staging: Option<&Staging>,
    ) -> Result<InstalledSkill, InstallError> {
        let path = root.join(name);
        let outcome = match state {
            Missing => Unchanged,
            Current | Outdated => Removed,
            Modified if self.force => Removed,
            Modified | Foreign => Kept,
        };
        if let (Removed, Some(staging)) = (outcome, staging) {
            staging.take(&path).map_err(|error| InstallError::removing(&path, error))?;
        }
        Ok(InstalledSkill { name: name.to_owned(), path, state, outcome })
    }

    pub(super) fn remove_retired(
        &self,
        skills: &SkillSet,
        root: &Path,
        staging: Option<&Staging>,
    ) -> Result<Vec<InstalledSkill>, InstallError> {
        let retired = self.retired(skills, root).map_err(|error| InstallError::reading(root, error))?;
        retired.into_iter().map(|(name, state)| self.remove(root, &name, state, staging)).collect()
    }

    /// The owner's skills in `root` that are not in `skills`, sorted by name.
    pub(super) fn retired(&self, skills: &SkillSet, root: &Path) -> io::Result<Vec<(String, InstallState)>> {
        let Some(owner) = self.owner.as_deref().filter(|_| root.exists()) else { return Ok(Vec::new()) };
        let mut retired = Vec::new();
        for entry in fs::read_dir(root)? {
            let entry = entry?;
            let path = entry.path();
            if let Ok(name) = entry.file_name().into_string()
                && skills.find(&name).is_none()
                && entry.file_type()?.is_dir()
                && let Some(record) = Record::read(&path).filter(|record| record.belongs_to(owner, &name))
            {
                retired.push((name, if record.files.matches(&path) { Outdated } else { Modified }));
            }
        }
        retired.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(retired)
    }
}
