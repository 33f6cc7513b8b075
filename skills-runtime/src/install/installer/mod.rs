//! Decides what happens to each skill's folder.

mod removal;

use std::io;
use std::path::Path;

use skills_format::path::{self, INSTALL_RECORD};

use super::InstallOutcome::{self, Created, Kept, Overwritten, Unchanged, Updated};
use super::InstallState::{self, Current, Foreign, Missing, Modified, Outdated};
use super::record::Record;
use super::staging::Staging;
use super::{InstallError, InstalledSkill};
use crate::{Skill, SkillSet};

/// Installs skills in the name of an owner, such as the program that ships them.
///
/// Each copy records its owner. So an install can remove the skills that the owner no longer ships, and programs that
/// share a folder leave each other's skills alone.
///
/// | State | The folder | `install` | `uninstall` |
/// |---|---|---|---|
/// | `Current` | Holds the skill as shipped | Leaves it | Removes it |
/// | `Outdated` | Is an unedited copy of another version | Replaces it | Removes it |
/// | `Outdated` | Is an unedited copy of a skill that is no longer shipped | Removes it | Removes it |
/// | `Modified` | Was installed, then changed | As for `Outdated`, but only with `force` | Removes it only with `force` |
/// | `Missing` | Does not exist | Writes it | Does nothing |
/// | `Foreign` | Is the user's own or another owner's, or a link | Replaces it only with `force` | Never removes it |
///
/// ```
/// # use skills_runtime::{InstallState, Installer, SkillSet, skills};
/// static SKILLS: SkillSet = skills!("skills");
///
/// # fn run(folder: &std::path::Path) -> Result<(), skills_runtime::InstallError> {
/// Installer::new("mytool").install(&SKILLS, folder)?;
/// let status = Installer::new("mytool").dry_run(true).install(&SKILLS, folder)?;
/// assert_eq!(status[0].state(), InstallState::Current);
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Installer {
    owner: Option<String>,
    force: bool,
    dry_run: bool,
}

impl Installer {
    /// An installer for `owner`, a name that must stay the same from release to release.
    pub fn new(owner: impl Into<String>) -> Self {
        Self { owner: Some(owner.into()), ..Self::without_owner() }
    }

    pub(super) fn without_owner() -> Self {
        Self { owner: None, force: false, dry_run: false }
    }

    /// Replaces or removes a copy that the user has edited, and replaces a foreign skill that has a shipped name.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Reports what would be done, and changes nothing.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Does what [`SkillSet::install`] does, then removes the owner's unedited skills that are not in `skills`.
    ///
    /// A copy with no owner, as `SkillSet::install` writes, becomes this owner's if its name is in `skills`.
    ///
    /// # Errors
    /// If a skill cannot be removed, or for any reason that [`SkillSet::install`] fails.
    pub fn install(
        &self,
        skills: &SkillSet,
        folder: impl AsRef<Path>,
    ) -> Result<Vec<InstalledSkill>, InstallError> {
        let root = folder.as_ref();
        let staging = self.lock(root).map_err(|error| InstallError::writing(root, error))?;
        let mut report = Vec::new();
        for skill in skills {
            let path = root.join(skill.name());
            let (state, outcome) = self
                .write(skill, &path, staging.as_ref())
                .map_err(|error| InstallError::writing(&path, error))?;
            report.push(InstalledSkill { name: skill.name().to_owned(), path, state, outcome });
        }
        report.extend(self.remove_retired(skills, root, staging.as_ref())?);
        Ok(report)
    }

    /// Whether `folder` has a copy that is [outdated](InstallState::Outdated). `false` if it cannot be read.
    ///
    /// This is cheap enough for every start of a program: while the copies are current, it reads only their records.
    pub fn has_outdated(&self, skills: &SkillSet, folder: impl AsRef<Path>) -> bool {
        let root = folder.as_ref();
        let is_outdated = |skill: &Skill| {
            let path = root.join(skill.name());
            Record::read(&path).is_some_and(|stored| {
                self.record_of(skill).is_ok_and(|shipped| {
                    !stored.files.is_same_version(&shipped.files)
                        && matches!(shipped.state_of(&path), Ok(Outdated))
                })
            })
        };
        skills.iter().any(is_outdated)
            || self.retired(skills, root).into_iter().flatten().any(|(_, state)| state == Outdated)
    }

    /// Locks `root` against other installs, and gives the staging folder to write through. `None` in a dry run.
    fn lock(&self, root: &Path) -> io::Result<Option<Staging>> {
        (!self.dry_run).then(|| Staging::lock(root)).transpose()
    }

    fn record_of(&self, skill: &Skill) -> io::Result<Record> {
        let reason = if !path::is_plain_name(skill.name()) || skill.name() == INSTALL_RECORD {
            "the skill's name cannot be a folder's"
        } else if skill.deferred.is_some() {
            "the skill has only been listed; install the set from `Source::load_all`"
        } else {
            return Ok(Record::of(skill, self.owner.as_deref()));
        };
        Err(io::Error::new(io::ErrorKind::InvalidInput, reason))
    }

    fn write(
        &self,
        skill: &Skill,
        path: &Path,
        staging: Option<&Staging>,
    ) -> io::Result<(InstallState, InstallOutcome)> {
        let record = self.record_of(skill)?;
        let outcome_for = |state| match state {
            Missing => Created,
            Outdated => Updated,
            Current => Unchanged,
            Modified | Foreign if self.force => Overwritten,
            Modified | Foreign => Kept,
        };
        let must_write = |state| !matches!(outcome_for(state), Unchanged | Kept);
        let mut state = record.state_of(path)?;
        if let Some(staging) = staging {
            if must_write(state) {
                let new = staging.write(skill, &record)?;
                // Writing takes a while, and the user may have saved a file meanwhile.
                state = record.state_of(path)?;
                if must_write(state) {
                    staging.replace(path, &new)?;
                }
            } else if state == Current && Record::read(path).is_some_and(|stored| record.supersedes(&stored))
            {
                staging.replace_record(path, &record)?;
            }
        }
        Ok((state, outcome_for(state)))
    }
}
