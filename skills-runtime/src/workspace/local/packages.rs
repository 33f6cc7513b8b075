//! Opens a skill's installed packages to a program, for reading, and puts their commands first on its `PATH`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, io};

use super::Host;
use super::environment::{Environment, installation_of};
use crate::Grant;
use crate::workspace::grant::PerGrant;
use crate::workspace::options::Mode;
use crate::workspace::packages::Installed;

/// A grant's holder, and the packages that it runs with.
type Key = (Option<String>, Installed);

/// Packages can be installed at any time, so these environments are made on first use.
pub(super) struct WithPackages {
    mode: Mode,
    grants: PerGrant<Grant>,
    made: Mutex<HashMap<Key, Arc<Environment>>>,
}

impl WithPackages {
    pub(super) fn new(mode: &Mode, grants: &PerGrant<Grant>) -> Self {
        Self { mode: mode.clone(), grants: grants.clone(), made: Mutex::default() }
    }

    fn make(
        &self,
        granted: Option<&str>,
        installed: &Installed,
        workspaces: &Path,
    ) -> io::Result<Environment> {
        let (mut grant, mut commands) = (self.grants.get(granted).clone(), Vec::new());
        if let Some(python) = &installed.python {
            // The interpreter is a link in the environment's `bin`.
            grant
                .access
                .read
                .extend(python.ancestors().take(3).map(Path::to_owned).chain(installation_of(python)));
            commands.extend(python.parent().map(Path::to_owned));
        }
        if let Some(modules) = &installed.node_modules {
            grant.access.read.push(modules.clone());
            commands.push(modules.join(".bin"));
        }
        let mut environment = Environment::new(&self.mode, &grant, workspaces).map_err(io::Error::other)?;
        let rest = env::split_paths(&environment.search_path).filter(|folder| folder.is_absolute());
        environment.search_path =
            env::join_paths(commands.into_iter().chain(rest)).map_err(io::Error::other)?;
        Ok(environment)
    }
}

impl Host {
    /// What a program runs in that has the grant of the skill `granted`, and the `installed` packages.
    pub(in super::super) fn environment(
        &self,
        granted: Option<&str>,
        installed: &Installed,
    ) -> io::Result<Arc<Environment>> {
        if installed.python.is_none() && installed.node_modules.is_none() {
            return Ok(Arc::clone(self.environments.get(granted)));
        }
        let mut made = self.with_packages.made.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (granted.map(str::to_owned), installed.clone());
        if let Some(environment) = made.get(&key) {
            return Ok(Arc::clone(environment));
        }
        let environment = Arc::new(self.with_packages.make(granted, installed, &self.layout.parent)?);
        made.insert(key, Arc::clone(&environment));
        Ok(environment)
    }
}

impl Environment {
    /// The first of `names` that is installed where a program can run it.
    pub(in super::super) fn find_installed(&self, names: &[String]) -> Option<PathBuf> {
        let found = names.iter().flat_map(|name| which::which_in_all(name, Some(&self.search_path), "/"));
        found.flatten().find(|path| self.sandbox.as_ref().is_none_or(|sandbox| sandbox.can_read(path)))
    }
}
