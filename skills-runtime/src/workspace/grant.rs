//! What scripts are given beyond their workspace.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::network::{Reach, SecretSource};
use crate::Context;

/// What one skill's scripts get besides what all scripts do. Give it to [`for_skill`](crate::Scripts::for_skill).
///
/// ```no_run
/// # use skills_runtime::{Grant, Scripts};
/// let online = Grant::new().allow_host("api.example.com").secret("API_KEY", "api.example.com", "..");
/// let scripts = Scripts::sandboxed().for_skill("research", online);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Grant {
    /// By extension, in lower case and without its dot.
    pub(super) interpreters: BTreeMap<String, PathBuf>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) access: Access,
    pub(super) reach: Reach,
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

    /// Lets the scripts make HTTP and HTTPS requests to `host`, through a proxy. It takes the feature `network`.
    ///
    /// Write a name, `*.` and a name for all those below it, or an address. Without a `:port` it means 80 and 443.
    /// A name that resolves to a private address is refused unless that address is granted too.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.reach.hosts.push(host.into());
        self
    }

    /// Gives the scripts a stand-in for `key` in the variable `name`, in the place of any earlier secret of that name.
    ///
    /// The proxy puts the key in the headers of requests to `host`, which must be [granted](Self::allow_host), if
    /// they use TLS or go to a loopback address. It scrubs the literal key from answers, but not an encoded one.
    pub fn secret(self, name: impl Into<String>, host: impl Into<String>, key: impl Into<String>) -> Self {
        let key = key.into();
        self.secret_with(name, host, move |_| key.clone())
    }

    /// Like [`secret`](Self::secret), but asks `key` at each call, with the session's context. It must not block.
    ///
    /// If it gives `None`, the script runs without the variable, and the call's answer says so.
    pub fn secret_with<K: Into<Option<String>>>(
        mut self,
        name: impl Into<String>,
        host: impl Into<String>,
        key: impl Fn(&Context) -> K + Send + Sync + 'static,
    ) -> Self {
        let value = Arc::new(move |context: &Context| key(context).into());
        self.reach.secrets.insert(name.into(), SecretSource { host: host.into(), value });
        self
    }

    /// Adds `other`, whose variables, secrets and interpreters win.
    pub(super) fn merge(&mut self, other: Self) {
        self.interpreters.extend(other.interpreters);
        self.env.extend(other.env);
        self.access.read.extend(other.access.read);
        self.access.write.extend(other.access.write);
        self.access.network |= other.access.network;
        self.reach.merge(other.reach);
    }
}

// The environment's values may be keys, and those of secrets are.
impl fmt::Debug for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grant")
            .field("interpreters", &self.interpreters)
            .field("env", &self.env.keys())
            .field("access", &self.access)
            .field("hosts", &self.reach.hosts)
            .field("stand_ins", &self.reach.secrets.keys())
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
