//! What scripts are given beyond their workspace.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// What one skill's scripts get besides what all scripts do. Give it to [`for_skill`](crate::Scripts::for_skill).
///
/// ```no_run
/// # use skills_runtime::{Grant, Scripts};
/// let online = Grant::new().allow_network().env("API_KEY", "..");
/// let scripts = Scripts::isolated().for_skill("research", online);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Grant {
    /// By extension, in lower case and without its dot.
    pub(super) interpreters: BTreeMap<String, PathBuf>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) access: Access,
}

/// What a confined program may reach outside its workspace.
#[derive(Debug, Clone, Default)]
pub(super) struct Access {
    pub(super) read: Vec<PathBuf>,
    pub(super) write: Vec<PathBuf>,
    pub(super) network: bool,
}

impl Grant {
    /// Grants nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs this skill's files with `program`, overriding [`Scripts::interpreter`](crate::Scripts::interpreter).
    pub fn interpreter(mut self, extension: impl Into<String>, program: impl Into<PathBuf>) -> Self {
        self.interpreters.insert(extension.into().trim_start_matches('.').to_lowercase(), program.into());
        self
    }

    /// Passes an environment variable, in the place of one from [`Scripts::env`](crate::Scripts::env).
    pub fn env(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.env.insert(key.into(), value.into());
        self
    }

    /// Lets the scripts read and execute a folder or file, which must exist.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.access.read.push(path.into());
        self
    }

    /// Lets the scripts read and write a folder or file, which must exist.
    pub fn allow_write(mut self, path: impl Into<PathBuf>) -> Self {
        self.access.write.push(path.into());
        self
    }

    /// Lets the scripts reach any IP address, this machine's included.
    pub fn allow_network(mut self) -> Self {
        self.access.network = true;
        self
    }

    /// Adds `other`, whose variables and interpreters win.
    pub(super) fn merge(&mut self, other: Self) {
        self.interpreters.extend(other.interpreters);
        self.env.extend(other.env);
        self.access.read.extend(other.access.read);
        self.access.write.extend(other.access.write);
        self.access.network |= other.access.network;
    }
}

// The environment's values may be keys.
impl fmt::Debug for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grant")
            .field("interpreters", &self.interpreters)
            .field("env", &self.env.keys())
            .field("access", &self.access)
            .finish()
    }
}

/// One value for `bash` and most scripts, and one for each skill that has a grant.
#[derive(Debug, Clone, Default)]
pub(super) struct PerGrant<T> {
    pub(super) common: T,
    pub(super) by_skill: BTreeMap<String, T>,
}

impl<T> PerGrant<T> {
    pub(super) fn get(&self, granted: Option<&str>) -> &T {
        granted.and_then(|skill| self.by_skill.get(skill)).unwrap_or(&self.common)
    }

    pub(super) fn try_map<U, E>(&self, convert: impl Fn(&T) -> Result<U, E>) -> Result<PerGrant<U>, E> {
        let common = convert(&self.common)?;
        let by_skill = self.by_skill.iter().map(|(skill, value)| Ok((skill.clone(), convert(value)?)));
        Ok(PerGrant { common, by_skill: by_skill.collect::<Result<_, _>>()? })
    }
}
