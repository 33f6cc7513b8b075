//! Workspaces and programs on this machine.

mod delete;
mod environment;
mod folder;
mod packages;
mod permissions;
mod process;
mod project;
mod record;
mod sandbox;
mod spawner;
mod storage;
mod watch;
mod workspace;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};
use std::{env, io};

use self::environment::Environment;
pub(super) use self::environment::anchor;
pub(super) use self::project::{Changes, Lock, Project, Visit};
#[cfg(target_os = "linux")]
pub(super) use self::sandbox::Options;
use self::spawner::Spawner;
use self::storage::{Layout, Storage, leftovers};
pub(super) use self::workspace::LocalWorkspace;
use super::grant::PerGrant;
use super::options::Mode;
use super::{Grant, Opened, Scripts};
use crate::BuildError;
use crate::tool::callback::off_thread;

/// What all of a runtime's workspaces on this machine share.
pub(super) struct Host {
    layout: Arc<Layout>,
    mode: Mode,
    grants: PerGrant<Grant>,
    environments: PerGrant<Arc<Environment>>,
    /// Packages can be installed at any time, so these environments are made on first use.
    with_packages: Mutex<HashMap<packages::Key, Arc<Environment>>>,
    /// `None` without a sandbox.
    spawner: Option<Spawner>,
}

impl Host {
    pub(super) fn new(scripts: &Scripts, grants: &PerGrant<Grant>) -> Result<Self, BuildError> {
        let host = match &scripts.mode {
            Mode::Sandboxed => Self::with_best_sandbox(scripts, grants),
            mode => Self::with_mode(mode, scripts, grants),
        }?;
        leftovers::clear(&host.layout.parent);
        Ok(host)
    }

    fn with_best_sandbox(scripts: &Scripts, grants: &PerGrant<Grant>) -> Result<Self, BuildError> {
        static WARNED: Once = Once::new();
        let reason = match Self::with_mode(&Mode::Isolated, scripts, grants) {
            Err(BuildError::SandboxUnavailable(reason)) if cfg!(target_os = "linux") => reason,
            outcome => return outcome,
        };
        if scripts.project.is_some() {
            return Err(unavailable(format!("a project takes bubblewrap, but {reason}")));
        }
        if let Some(skill) = grants.by_skill.keys().next() {
            return Err(unavailable(format!("the grant for `{skill}` takes bubblewrap, but {reason}")));
        }
        let host = Self::with_mode(&Mode::Landlock, scripts, grants).map_err(|error| match error {
            BuildError::SandboxUnavailable(second) => {
                unavailable(format!("{reason}. As for Landlock, {second}"))
            }
            other => other,
        })?;
        WARNED.call_once(|| {
            tracing::warn!(
                "scripts run under Landlock, where office programs and browsers fail, because {reason}"
            );
        });
        Ok(host)
    }

    fn with_mode(mode: &Mode, scripts: &Scripts, grants: &PerGrant<Grant>) -> Result<Self, BuildError> {
        let parent = real(&scripts.parent.clone().unwrap_or_else(env::temp_dir))?;
        let environments = grants.try_map(|grant| Environment::new(mode, grant, &parent).map(Arc::new))?;
        let granted = grants.by_skill.keys().cloned().collect();
        let is_kept = scripts.keeps_workspaces;
        let mut layout = Layout { parent, is_kept, mount_point: None, granted, limits: None };
        let mut spawner = None;
        if let Some(sandbox) = &environments.common.sandbox {
            sandbox.probe().and_then(|()| watch::probe()).map_err(unavailable)?;
            layout.mount_point = sandbox.mount_point();
            layout.limits = Some(scripts.limits);
            spawner = Some(Spawner::start(sandbox.ending()).map_err(unavailable)?);
        }
        let (mode, grants, with_packages) = (mode.clone(), grants.clone(), Mutex::default());
        Ok(Self { layout: Arc::new(layout), mode, grants, environments, with_packages, spawner })
    }

    pub(super) fn keeps_workspaces(&self) -> bool {
        self.layout.is_kept
    }

    pub(super) async fn create(self: Arc<Self>) -> io::Result<Opened> {
        off_thread(move || Ok(LocalWorkspace::open(Storage::create(&self.layout)?, self))).await
    }

    pub(super) async fn reopen(self: Arc<Self>, name: String) -> io::Result<Opened> {
        off_thread(move || Ok(LocalWorkspace::open(Storage::reopen(&self.layout, &name)?, self))).await
    }
}

fn unavailable(reason: impl Display) -> BuildError {
    BuildError::SandboxUnavailable(reason.to_string())
}

/// Fails if `path` does not exist, since a mistyped grant would otherwise just have no effect.
fn real(path: &Path) -> Result<PathBuf, BuildError> {
    dunce::canonicalize(path)
        .map_err(|error| BuildError::InvalidScripts(format!("`{}`: {error}", path.display())))
}
