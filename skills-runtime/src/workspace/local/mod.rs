//! The executor for this machine.

mod delete;
mod folder;
mod permissions;
mod process;
mod programs;
#[cfg_attr(not(target_os = "linux"), path = "sandbox/unsupported.rs")]
mod sandbox;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, io};

use async_trait::async_trait;

use self::folder::Folder;
use self::programs::Programs;
pub(super) use self::programs::anchor;
use self::sandbox::{Confinement, Sandbox};
use super::options::{Grants, Mode};
use super::{Executor, Invocation, ProcessOutput, Scripts, WorkspaceBackend};
use crate::tool::callback::off_thread;
use crate::workspace::SetupError;
use crate::{Context, Resource};

pub(super) struct LocalExecutor(Arc<Host>);

struct Host {
    /// Where workspaces are made.
    parent: PathBuf,
    sandbox: Option<Sandbox>,
    programs: Programs,
}

struct LocalWorkspace {
    host: Arc<Host>,
    folder: Arc<Folder>,
    confinement: Option<Confinement>,
}

impl LocalExecutor {
    pub(super) fn new(scripts: &Scripts) -> Result<Self, SetupError> {
        let parent = real(&scripts.parent.clone().unwrap_or_else(env::temp_dir))?;
        let sandbox = if matches!(scripts.mode, Mode::Sandboxed) {
            let all_real =
                |paths: &[PathBuf]| paths.iter().map(|path| real(path)).collect::<Result<Vec<_>, _>>();
            let (mut read, write) = (all_real(&scripts.grants.read)?, all_real(&scripts.grants.write)?);
            read.extend(scripts.interpreters.values().flat_map(|program| programs::installation_of(program)));
            let grants = Grants { read, write, network: scripts.grants.network };
            Some(Sandbox::new(grants).map_err(|error| SetupError::SandboxUnavailable(error.to_string()))?)
        } else {
            None
        };
        let programs = Programs::new(scripts, sandbox.as_ref().map(Sandbox::readable))?;
        Ok(Self(Arc::new(Host { parent, sandbox, programs })))
    }
}

#[async_trait]
impl Executor for LocalExecutor {
    async fn open(&self, _: &Context, folders: &[&str]) -> io::Result<Box<dyn WorkspaceBackend>> {
        let host = Arc::clone(&self.0);
        let folders: Vec<PathBuf> = folders.iter().map(PathBuf::from).collect();
        off_thread(move || {
            let folder = Arc::new(Folder::new(&host.parent, &folders)?);
            let confinement =
                host.sandbox.as_ref().map(|sandbox| sandbox.around(folder.root())).transpose()?;
            Ok(Box::new(LocalWorkspace { host, folder, confinement }) as _)
        })
        .await
    }
}

#[async_trait]
impl WorkspaceBackend for LocalWorkspace {
    fn root(&self) -> &str {
        self.folder.root()
    }

    async fn write(&self, files: Vec<Resource>) -> io::Result<()> {
        let folder = Arc::clone(&self.folder);
        off_thread(move || files.iter().try_for_each(|file| folder.write(file))).await
    }

    async fn remove(&self, paths: &[String]) -> io::Result<()> {
        let (folder, paths) = (Arc::clone(&self.folder), paths.to_owned());
        off_thread(move || folder.remove(&paths)).await;
        Ok(())
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (folder, path) = (Arc::clone(&self.folder), path.to_owned());
        off_thread(move || folder.read(&path, limit)).await
    }

    async fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let (folder, path) = (Arc::clone(&self.folder), path.to_owned());
        off_thread(move || folder.list(path)).await
    }

    async fn run(&self, invocation: &Invocation) -> io::Result<ProcessOutput> {
        let programs = &self.host.programs;
        let mut command = Command::new(programs.find(invocation.programs(), self.root())?);
        command.args(invocation.args()).current_dir(invocation.folder());
        command.env_clear().envs(invocation.env()).env("PATH", programs.search_path());
        // Little starts on Windows without it.
        command.envs(env::var_os("SystemRoot").filter(|_| cfg!(windows)).map(|root| ("SystemRoot", root)));
        if let Some(confinement) = &self.confinement {
            confinement.apply(&mut command)?;
        }
        process::run(command, invocation.output_limit()).await
    }
}

/// A mistyped path must not pass for a grant that simply has no effect.
fn real(path: &Path) -> Result<PathBuf, SetupError> {
    dunce::canonicalize(path).map_err(|error| SetupError::Invalid(format!("`{}`: {error}", path.display())))
}
