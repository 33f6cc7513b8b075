//! Opens a skill's installed packages to a program, for reading, and puts their commands first on its `PATH`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use super::Host;
use super::environment::{Environment, installation_of};
use crate::lock::lock;
use crate::workspace::packages::Installed;

/// The skill whose grant a program has, if any, and the packages that it runs with.
pub(super) type Key = (Option<String>, Installed);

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
        let mut made = lock(&self.with_packages);
        let key = (granted.map(str::to_owned), installed.clone());
        if let Some(environment) = made.get(&key) {
            return Ok(Arc::clone(environment));
        }
        let environment = Arc::new(self.make_environment(granted, installed)?);
        made.insert(key, Arc::clone(&environment));
        Ok(environment)
    }

    fn make_environment(&self, granted: Option<&str>, installed: &Installed) -> io::Result<Environment> {
        let (mut grant, mut commands) = (self.grants.get(granted).clone(), Vec::new());
        if let Some(python) = &installed.python {
            // The interpreter, its `bin`, and the virtual environment that holds that.
            grant.access.read.extend(python.ancestors().take(3).map(Path::to_owned));
            grant.access.read.extend(installation_of(python));
            commands.extend(python.parent().map(Path::to_owned));
        }
        if let Some(modules) = &installed.node_modules {
            grant.access.read.push(modules.clone());
            commands.push(modules.join(".bin"));
        }
        let mut made = Environment::new(&self.mode, &grant, &self.layout.parent).map_err(io::Error::other)?;
        commands.extend(env::split_paths(&made.search_path).filter(|folder| folder.is_absolute()));
        made.search_path = env::join_paths(commands).map_err(io::Error::other)?;
        Ok(made)
    }
}

impl Environment {
    /// The first of `names` that is installed where a program can run it.
    pub(in super::super) fn find_installed(&self, names: &[String]) -> Option<PathBuf> {
        let found = names.iter().flat_map(|name| which::which_in_all(name, Some(&self.search_path), "/"));
        found.flatten().find(|path| self.sandbox.as_ref().is_none_or(|sandbox| sandbox.can_read(path)))
    }
}
