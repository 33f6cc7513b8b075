//! What an install found and did.

use std::io;
use std::path::{Path, PathBuf};

/// What an install or an uninstall found and did in one skill's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstalledSkill {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) state: InstallState,
    pub(super) outcome: InstallOutcome,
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

    /// What that folder held before.
    pub fn state(&self) -> InstallState {
        self.state
    }

    /// What became of that folder.
    pub fn outcome(&self) -> InstallOutcome {
        self.outcome
    }
}

/// How a skill's folder compares with what a program ships. Converted line ends make no difference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstallState {
    /// It holds the skill as shipped.
    Current,
    /// It holds an unedited copy of another version, or of a skill that is no longer shipped.
    Outdated,
    /// It was installed, and a file has since been edited, added or removed.
    Modified,
    /// It does not exist.
    Missing,
    /// The user or another owner put it there, or it is a link or a file.
    Foreign,
}

/// What became of a skill's folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstallOutcome {
    /// There was none, and it was written.
    Created,
    /// It held another version, as installed, and was replaced.
    Updated,
    /// It already held this skill or, in an uninstall, did not exist.
    Unchanged,
    /// It is modified or foreign, so it was left alone.
    Kept,
    /// It was modified or foreign, and was replaced by force.
    Overwritten,
    /// It was uninstalled, or held a skill that its owner no longer ships.
    Removed,
}

/// Why an install stopped. The skills before this one are in place, and none is half written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {source}", path.display())]
pub struct InstallError {
    verb: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl InstallError {
    pub(super) fn writing(path: &Path, source: io::Error) -> Self {
        Self { verb: "install to", path: path.to_owned(), source }
    }

    pub(super) fn reading(path: &Path, source: io::Error) -> Self {
        Self { verb: "read", path: path.to_owned(), source }
    }

    pub(super) fn removing(path: &Path, source: io::Error) -> Self {
        Self { verb: "remove", path: path.to_owned(), source }
    }

    /// The folder that could not be read, written or removed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What kind of failure it was.
    pub fn kind(&self) -> io::ErrorKind {
        self.source.kind()
    }
}
