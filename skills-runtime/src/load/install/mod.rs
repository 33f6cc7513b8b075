//! Writes skills out for other agents.

mod record;
mod staging;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use skills_format::path::{self, INSTALL_RECORD};

use self::record::Record;
pub(super) use self::record::WithoutInstalled;
use self::staging::Staging;
use crate::{Skill, SkillSet};

/// What [`SkillSet::install`] did with one skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstalledSkill {
    name: String,
    path: PathBuf,
    outcome: InstallOutcome,
}

impl InstalledSkill {
    /// The skill's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What became of that folder.
    pub fn outcome(&self) -> InstallOutcome {
        self.outcome
    }
}

/// What became of a skill's folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstallOutcome {
    /// There was none, and it was written.
    Created,
    /// It held another version, as installed, and was replaced.
    Updated,
    /// It already held this skill.
    Unchanged,
    /// The user has made or changed it, so it was left alone.
    Kept,
    /// The user had made or changed it, and it was replaced by force.
    Overwritten,
}

/// Why an install stopped. The skills before this one are in place, and none is half written.
#[derive(Debug, thiserror::Error)]
#[error("cannot install to {}: {cause}", path.display())]
pub struct InstallError {
    path: PathBuf,
    #[source]
    cause: io::Error,
}

impl InstallError {
    /// The folder that could not be written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What kind of failure it was.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

impl SkillSet {
    /// Writes each skill to `folder/<name>`, for other agents to read, and says what it did.
    ///
    /// A skill is written whole or not at all, also beside another process that does the same. A folder that the
    /// user has made or changed is kept. Skills that are not in the set are left alone.
    ///
    /// # Errors
    /// If a file cannot be written, a skill's name is not one that a folder can have, or a runtime has only
    /// listed the skill from its source.
    pub fn install(&self, folder: impl AsRef<Path>) -> Result<Vec<InstalledSkill>, InstallError> {
        self.install_in(folder.as_ref(), InstallOutcome::Kept)
    }

    /// [`install`](Self::install), but a folder that the user has changed is replaced, and the changes are lost.
    ///
    /// # Errors
    /// The same.
    pub fn force_install(&self, folder: impl AsRef<Path>) -> Result<Vec<InstalledSkill>, InstallError> {
        self.install_in(folder.as_ref(), InstallOutcome::Overwritten)
    }

    fn install_in(
        &self,
        root: &Path,
        if_changed: InstallOutcome,
    ) -> Result<Vec<InstalledSkill>, InstallError> {
        let _lock = lock(root).map_err(|cause| InstallError { path: root.to_owned(), cause })?;
        let installed = self.iter().map(|skill| {
            let (name, path) = (skill.name().to_owned(), root.join(skill.name()));
            match install(skill, root, if_changed) {
                Ok(outcome) => Ok(InstalledSkill { name, path, outcome }),
                Err(cause) => Err(InstallError { path, cause }),
            }
        });
        installed.collect()
    }
}

/// Locks `root` against other installs. The system releases the lock when the file is closed, even after a crash.
fn lock(root: &Path) -> io::Result<File> {
    fs::create_dir_all(root)?;
    // Only Unix can lock the folder itself.
    let file = if cfg!(unix) { File::open(root) } else { File::create(root.join(".skills-install.lock")) }?;
    file.lock()?;
    Ok(file)
}

fn install(skill: &Skill, root: &Path, if_changed: InstallOutcome) -> io::Result<InstallOutcome> {
    if !path::is_plain_name(skill.name()) || skill.name() == INSTALL_RECORD {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the skill's name cannot be a folder's"));
    }
    if skill.deferred.is_some() {
        let reason = "the skill has only been listed; install the set from `Source::load_all`";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
    }
    let (target, record) = (root.join(skill.name()), Record::of(skill));
    let must_write = |outcome| !matches!(outcome, InstallOutcome::Unchanged | InstallOutcome::Kept);
    let staging = Staging::open(root)?;
    let mut outcome = record.compare(&target, if_changed)?;
    if must_write(outcome) {
        let new = staging.write(skill, &record)?;
        // Writing takes a while, and the user may have saved a file meanwhile.
        outcome = record.compare(&target, if_changed)?;
        if outcome == InstallOutcome::Created {
            fs::rename(new, &target)?;
        } else if must_write(outcome) {
            staging.replace(&target, &new)?;
        }
    }
    Ok(outcome)
}
