//! Writes skills out for other agents.

mod record;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use skills_format::path::{self, INSTALL_RECORD, SKILL_FILE};

use self::record::Record;
pub(super) use self::record::WithoutInstalled;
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
    /// If a file cannot be written, or a skill's name is not one that a folder can have.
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

/// The system lifts it when the file is closed, so a crash leaves no stale lock.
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
    let (target, record) = (root.join(skill.name()), Record::of(skill));
    let must_write = |outcome| !matches!(outcome, InstallOutcome::Unchanged | InstallOutcome::Kept);
    let workshop = Workshop::open(root)?;
    let mut outcome = record.compare(&target, if_changed)?;
    if must_write(outcome) {
        let new = workshop.write(skill, &record)?;
        // Writing takes a while, and the user may have saved a file meanwhile.
        outcome = record.compare(&target, if_changed)?;
        if outcome == InstallOutcome::Created {
            fs::rename(new, &target)?;
        } else if must_write(outcome) {
            let old = workshop.0.join("old");
            fs::rename(&target, &old)?;
            fs::rename(new, &target).inspect_err(|_| drop(fs::rename(&old, &target)))?;
        }
    }
    Ok(outcome)
}

/// The folder in which a skill is put together, on the same file system as its target. The loader leaves it out.
struct Workshop(PathBuf);

impl Workshop {
    /// Clears away what a crash left.
    fn open(root: &Path) -> io::Result<Self> {
        let path = root.join(INSTALL_RECORD);
        match fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(Self(path)),
        }
    }

    fn write(&self, skill: &Skill, record: &Record) -> io::Result<PathBuf> {
        let folder = self.0.join("new");
        for resource in skill.resources() {
            write_file(&folder, resource.path(), resource.bytes(), resource.is_executable())?;
        }
        write_file(&folder, INSTALL_RECORD, &serde_json::to_vec_pretty(record)?, false)?;
        // Last, so that no other loader takes an unfinished folder for a skill.
        write_file(&folder, SKILL_FILE, skill.source().as_bytes(), false)?;
        Ok(folder)
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn write_file(folder: &Path, path: &str, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    if !Path::new(path).components().all(|step| matches!(step, Component::Normal(_))) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{path:?} leaves the skill's folder"),
        ));
    }
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = is_executable;
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
