//! The record of what an install wrote, and for whom.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_format::path::INSTALL_RECORD;

use super::InstallState;
use super::digests::{Digests, read_regular};
use crate::Skill;

const VERSION: u64 = 3;

/// Stored as JSON in the skill's folder, so that both are put in place by one rename.
///
/// Version 1 has no owner, and version 2 requires one. Version 3 may have one, and adds `untrusted`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    /// Tells the owner's folder from a copy that the user has made under another name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Keeps a stranger's skill from becoming trusted by being installed and loaded again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    untrusted: bool,
    #[serde(flatten)]
    pub(super) files: Digests,
}

impl Record {
    pub(super) fn of(skill: &Skill, owner: Option<&str>) -> Self {
        Self {
            version: VERSION,
            owner: owner.map(str::to_owned),
            name: owner.map(|_| skill.name().to_owned()),
            untrusted: !skill.is_trusted(),
            files: Digests::of(skill),
        }
    }

    /// `None` if it is missing, damaged or from a newer release. Its folder then counts as the user's.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        Self::parse(&read_regular(&folder.join(INSTALL_RECORD))?)
    }

    fn parse(json: &[u8]) -> Option<Self> {
        let stored: Self = serde_json::from_slice(json).ok()?;
        matches!((stored.version, &stored.owner), (1, None) | (2, Some(_)) | (VERSION, _)).then_some(stored)
    }

    /// Whether this must replace the `stored` record of a copy whose files are already right.
    pub(super) fn supersedes(&self, stored: &Self) -> bool {
        stored.is_updatable_by(self) && (stored.owner != self.owner || stored.untrusted != self.untrusted)
    }

    pub(super) fn to_json(&self) -> io::Result<Vec<u8>> {
        Ok(serde_json::to_vec_pretty(self)?)
    }

    pub(super) fn has_owner(&self) -> bool {
        self.owner.is_some()
    }

    /// Whether `owner` installed this skill under `name`.
    pub(super) fn belongs_to(&self, owner: &str, name: &str) -> bool {
        self.owner.as_deref() == Some(owner) && self.name.as_deref() == Some(name)
    }

    /// Whether the installer that made `shipped` may update this copy. Any may update one that has no owner.
    pub(super) fn is_updatable_by(&self, shipped: &Self) -> bool {
        !self.has_owner() || self.owner == shipped.owner
    }

    /// How `folder` compares with the skill that this record was made for.
    pub(super) fn state_of(&self, folder: &Path) -> io::Result<InstallState> {
        match folder.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(InstallState::Missing),
            Err(error) => return Err(error),
            Ok(metadata) if !metadata.is_dir() => return Ok(InstallState::Foreign),
            Ok(_) => {}
        }
        let current_or = |other| if self.files.matches(folder) { InstallState::Current } else { other };
        Ok(match Self::read(folder) {
            Some(stored) if stored.is_updatable_by(self) => {
                if !stored.files.is_same_version(&self.files) && stored.files.matches(folder) {
                    InstallState::Outdated
                } else {
                    current_or(InstallState::Modified)
                }
            }
            // Another owner's copy is foreign even if it is identical, since that owner may change or remove it.
            Some(_) if self.has_owner() => InstallState::Foreign,
            _ => current_or(InstallState::Foreign),
        })
    }
}

/// Whether `folder` holds an installed skill that nobody has edited.
#[cfg(feature = "load")]
pub(crate) fn is_unedited_install(folder: &Path) -> bool {
    Record::read(folder).is_some_and(|stored| stored.files.matches(folder))
}

/// Whether the skill in `folder` of `tree` was untrusted when it was installed there.
#[cfg(feature = "load")]
pub(crate) fn is_untrusted_install(tree: &dyn skills_format::Tree, folder: &str) -> bool {
    use skills_format::{Kind, limits, path};

    let file = path::join(folder, INSTALL_RECORD);
    let read = || Record::parse(&tree.read(&file, limits::FILE_BYTES).ok()?.bytes);
    tree.follow(&file).is_ok_and(|found| found.kind == Kind::File)
        && read().is_some_and(|stored| stored.untrusted)
}
