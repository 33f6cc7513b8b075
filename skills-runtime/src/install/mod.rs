//! The `install` feature: writes skills to a folder, for other agents to read.

mod digests;
mod installer;
mod record;
mod report;
mod staging;

use std::path::Path;

pub use self::installer::Installer;
#[cfg(feature = "load")]
pub(crate) use self::record::{is_unedited_install, is_untrusted_install};
pub use self::report::{InstallError, InstallOutcome, InstallState, InstalledSkill};
use crate::SkillSet;

impl SkillSet {
    /// Writes each skill to `folder/<name>`, for other agents to read, and says what it did.
    ///
    /// A skill is written whole or not at all, also beside another process that does the same. A folder that the
    /// user has made or changed is kept. Skills that are not in the set are left alone; an [`Installer`] removes
    /// those that a program no longer ships.
    ///
    /// A change is a file that was edited, added or removed. Converted line ends, modes, empty folders, `__pycache__`,
    /// `.DS_Store` and `Thumbs.db` do not count.
    ///
    /// An update renames the old copy away and the new one into place, so the skill is absent for a moment, or after a
    /// crash until the next install. Files that only another user can delete stay in `<folder>/.skills-install`.
    ///
    /// # Errors
    /// If a file cannot be written, a skill's name is not one that a folder can have, or a runtime has only
    /// listed the skill from its source.
    pub fn install(&self, folder: impl AsRef<Path>) -> Result<Vec<InstalledSkill>, InstallError> {
        Installer::without_owner().install(self, folder)
    }

    /// [`install`](Self::install), but a folder that the user has changed is replaced, and the changes are lost.
    ///
    /// # Errors
    /// If a file cannot be written, a skill's name is not one that a folder can have, or a runtime has only
    /// listed the skill from its source.
    pub fn force_install(&self, folder: impl AsRef<Path>) -> Result<Vec<InstalledSkill>, InstallError> {
        Installer::without_owner().force(true).install(self, folder)
    }
}
