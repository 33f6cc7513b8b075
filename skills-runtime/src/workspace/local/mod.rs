//! The executor for this machine.

mod delete;
mod folder;
mod hint;
mod launch;
mod permissions;
mod process;
mod programs;
mod record;
#[cfg_attr(not(target_os = "linux"), path = "sandbox/unsupported.rs")]
mod sandbox;
mod spawner;
mod storage;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use self::launch::Sandbox;
use self::programs::Programs;
pub(super) use self::programs::anchor;
use self::spawner::Spawner;
use self::storage::{Layout, Storage};
use self::workspace::LocalWorkspace;
use super::grant::PerGrant;
use super::options::Mode;
use super::{Grant, Scripts, SetupError};
use crate::tool::callback::off_thread;

pub(super) struct LocalExecutor(Arc<Host>);

struct Host {
    layout: Arc<Layout>,
    environments: PerGrant<Environment>,
    /// Set if programs are isolated.
    spawner: Option<Spawner>,
}

/// What the programs that have the same grant run in.
struct Environment {
    sandbox: Option<Box<dyn Sandbox>>,
    programs: Programs,
    has_network: bool,
}

impl LocalExecutor {
    pub(super) fn new(scripts: &Scripts, grants: &PerGrant<Grant>) -> Result<Self, SetupError> {
        let is_isolated = matches!(scripts.mode, Mode::Isolated);
        let layout = Layout {
            parent: real(&scripts.parent.clone().unwrap_or_else(env::temp_dir))?,
            is_kept: scripts.keeps_workspaces,
            is_isolated,
            granted: grants.by_skill.keys().cloned().collect(),
        };
        let environments = grants.try_map(|grant| Environment::new(&scripts.mode, grant, &layout.parent))?;
        if let Some(sandbox) = &environments.common.sandbox {
            sandbox.probe().map_err(SetupError::SandboxUnavailable)?;
        }
        let spawner = is_isolated.then(Spawner::start).transpose();
        let spawner = spawner.map_err(|error| SetupError::SandboxUnavailable(error.to_string()))?;
        Ok(Self(Arc::new(Host { layout: Arc::new(layout), environments, spawner })))
    }

    pub(super) fn keeps_workspaces(&self) -> bool {
        self.0.layout.is_kept
    }

    pub(super) async fn create(&self) -> io::Result<LocalWorkspace> {
        let host = Arc::clone(&self.0);
        off_thread(move || Ok(LocalWorkspace::new(Storage::create(&host.layout)?, host))).await
    }

    pub(super) async fn reopen(&self, name: &str) -> io::Result<LocalWorkspace> {
        let (host, name) = (Arc::clone(&self.0), name.to_owned());
        off_thread(move || Ok(LocalWorkspace::new(Storage::reopen(&host.layout, &name)?, host))).await
    }
}

impl Environment {
    /// `workspaces` is the folder that holds them all.
    fn new(mode: &Mode, grant: &Grant, workspaces: &Path) -> Result<Self, SetupError> {
        let mut access = grant.access.clone();
        access
            .read
            .extend(grant.interpreters.values().flat_map(|program| programs::installation_of(program)));
        let folders = programs::search_folders(grant);
        let sandbox = match mode {
            Mode::Isolated => {
                let named: Vec<PathBuf> =
                    folders.iter().chain(grant.interpreters.values()).cloned().collect();
                Some(sandbox::bubblewrap(&access, &named, workspaces)?)
            }
            Mode::Sandboxed => Some(sandbox::landlock(&access)?),
            Mode::Unconfined | Mode::Remote(_) => None,
        };
        // When isolated, an interpreter's folder exists even if all that it holds there is the interpreter.
        let interpreters = grant.interpreters.values().filter(|_| matches!(mode, Mode::Isolated));
        let mounted_in: Vec<&Path> = interpreters.filter_map(|program| program.parent()).collect();
        let programs =
            Programs::new(folders, &mounted_in, sandbox.as_ref().map(|sandbox| sandbox.readable()))?;
        Ok(Self { sandbox, programs, has_network: access.network })
    }
}

/// Fails if `path` does not exist, since a mistyped grant would otherwise just have no effect.
fn real(path: &Path) -> Result<PathBuf, SetupError> {
    dunce::canonicalize(path).map_err(|error| SetupError::Invalid(format!("`{}`: {error}", path.display())))
}
