//! A session's private folder and the programs that run in it, on this machine or another.

mod error;
mod executor;
pub(crate) mod interpreter;
mod local;
mod options;
mod runner;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use skills_format::path::{self, SKILL_FILE};
use tokio::sync::{Mutex, OnceCell};

pub(crate) use self::error::SetupError;
pub use self::executor::{Executor, Invocation, ProcessOutput, WorkspaceBackend};
use self::interpreter::{CommandLine, runnable};
pub use self::options::Scripts;
pub(crate) use self::runner::Runner;
use crate::model::shared::Shared;
use crate::tool::ToolError;
use crate::wording::quoted;
use crate::{Context, Resource, Skill};

const SKILLS: &str = "skills";
const UPLOADS: &str = "uploads";
const OUTPUTS: &str = "outputs";
const HOME: &str = "home";
const TEMPORARY: &str = "tmp";

/// The largest file that [`Workspace::read`] takes into memory.
const READ_BYTES: u64 = 256 << 20;

/// A session's private folder, from [`Session::workspace`](crate::Session::workspace).
///
/// It is made on first use, is deleted with the session, and is not in a snapshot. Paths are `/`-separated and
/// start at its root, where `uploads`, `outputs` and `skills` are.
///
/// Every method fails if the runtime has no [`Scripts`](crate::Scripts), or a path or link leaves the workspace.
pub struct Workspace {
    runner: Option<Arc<Runner>>,
    context: Context,
    backend: OnceCell<Box<dyn WorkspaceBackend>>,
    /// The skills that are written out, by name.
    written: Mutex<HashMap<String, Skill>>,
    /// Models make calls in parallel, and one edit of a file must not undo another.
    pub(crate) editing: Mutex<()>,
}

#[expect(clippy::missing_errors_doc, reason = "said once, on the type")]
impl Workspace {
    /// Puts one of the user's files in `uploads`, and gives its path, for you to tell the model.
    pub async fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> io::Result<String> {
        if !path::is_plain(name) {
            return Err(invalid(format!("{} cannot be the name of a file in `{UPLOADS}`", quoted(name))));
        }
        let path = path::join(UPLOADS, name);
        self.write(&path, bytes).await?;
        Ok(path)
    }

    /// The paths of the files in `outputs`, sorted, to pass to [`read`](Self::read).
    pub async fn outputs(&self) -> io::Result<Vec<String>> {
        self.list(OUTPUTS).await
    }

    /// Reads a file of up to 256 MiB.
    pub async fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_up_to(path, READ_BYTES).await
    }

    /// Writes a file, and makes the folders above it.
    pub async fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) -> io::Result<()> {
        let (backend, plain) = self.locate(path).await?;
        backend.write(vec![Resource::new(plain, bytes)]).await.map_err(|error| about(path, &error))
    }
}

impl Workspace {
    pub(crate) fn new(runner: Option<Arc<Runner>>, context: Context) -> Self {
        Self {
            runner,
            context,
            backend: OnceCell::new(),
            written: Mutex::default(),
            editing: Mutex::default(),
        }
    }

    /// Where a skill is written out. `None` if its name, with `name-format` allowed, would lead elsewhere.
    pub(crate) fn folder_of(skill: &Skill) -> Option<String> {
        path::is_plain_name(skill.name()).then(|| path::join(SKILLS, skill.name()))
    }

    /// Makes the workspace if need be, and writes out those of `skills` that are new or have changed.
    ///
    /// First it takes away each that has changed or is no longer enabled.
    pub(crate) async fn provide(
        &self,
        skills: &[&Skill],
        is_enabled: impl Fn(&str) -> bool,
    ) -> io::Result<()> {
        let backend = self.backend().await?;
        let mut written = self.written.lock().await;
        let disabled = written.values().filter(|old| !is_enabled(old.name()));
        let changed = skills.iter().filter_map(|&new| written.get(new.name()).filter(|&old| old != new));
        for old in disabled.chain(changed).cloned().collect::<Vec<_>>() {
            backend.remove(&written_paths(&old)).await.map_err(|error| about(SKILLS, &error))?;
            written.remove(old.name());
        }
        for &skill in skills {
            let Some(folder) = Self::folder_of(skill).filter(|_| !written.contains_key(skill.name())) else {
                continue;
            };
            let files = skill.resources().map(runnable).chain([Resource::new(SKILL_FILE, skill.source())]);
            let placed =
                |file: Resource| Resource { path: Shared::new(path::join(&folder, file.path())), ..file };
            backend.write(files.map(placed).collect()).await.map_err(|error| about(&folder, &error))?;
            written.insert(skill.name().to_owned(), skill.clone());
        }
        Ok(())
    }

    pub(crate) async fn read_up_to(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (backend, plain) = self.locate(path).await?;
        backend.read(&plain, limit).await.map_err(|error| about(path, &error))
    }

    pub(crate) async fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let (backend, plain) = self.locate(folder).await?;
        let mut paths = backend.list(&plain).await.map_err(|error| about(folder, &error))?;
        paths.sort_unstable();
        Ok(paths)
    }

    /// Runs the command that `make` gives for the absolute path of `folder`, in that folder.
    pub(crate) async fn run(
        &self,
        folder: &str,
        timeout: Option<Duration>,
        make: impl FnOnce(&Runner, &str) -> Result<CommandLine, String>,
    ) -> Result<String, ToolError> {
        let (runner, backend) = match (self.runner(), self.backend().await) {
            (Ok(runner), Ok(backend)) => (runner, backend),
            (Err(error), _) | (_, Err(error)) => return Err(ToolError::Failed(error.to_string())),
        };
        let folder = path::join(backend.root(), folder);
        let invocation = runner.invocation(
            make(runner, &folder)?,
            backend.root(),
            folder,
            timeout.unwrap_or(Duration::MAX),
        );
        let output = backend.run(&invocation).await.map_err(|error| error.to_string());
        output.and_then(ProcessOutput::into_answer).map_err(ToolError::Failed)
    }

    /// The path from the root that `written` means. It may be absolute, since that is what programs print.
    pub(crate) fn resolve(&self, written: &str) -> Option<String> {
        let root = self.backend.get().map_or("", |backend| backend.root());
        let relative = if written == root { "" } else { path::below(root, written).unwrap_or(written) };
        path::resolve("", relative)
            .filter(|plain| !relative.starts_with(['/', '\\']) && (plain.is_empty() || path::is_plain(plain)))
    }

    async fn locate(&self, written: &str) -> io::Result<(&dyn WorkspaceBackend, String)> {
        let backend = self.backend().await?;
        let outside =
            || invalid(format!("{} is outside the workspace; give a path from its root", quoted(written)));
        Ok((backend, self.resolve(written).ok_or_else(outside)?))
    }

    async fn backend(&self) -> io::Result<&dyn WorkspaceBackend> {
        let executor = &self.runner()?.executor;
        let open = || executor.open(&self.context, &[SKILLS, UPLOADS, OUTPUTS, HOME, TEMPORARY]);
        Ok(self.backend.get_or_try_init(open).await?.as_ref())
    }

    fn runner(&self) -> io::Result<&Runner> {
        const OFF: &str = "there is no workspace, because the runtime was built without `scripts`";
        self.runner.as_deref().ok_or_else(|| io::Error::new(ErrorKind::Unsupported, OFF))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("is_open", &self.backend.initialized()).finish_non_exhaustive()
    }
}

/// The files and folders that writing `skill` out has made, each before the folder that holds it.
///
/// What its scripts have put beside them may be the user's work, and is not among them.
fn written_paths(skill: &Skill) -> Vec<String> {
    let files = skill.resources().map(Resource::path).chain([SKILL_FILE]);
    let folders = files.clone().flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]));
    let paths: BTreeSet<&str> = files.chain(folders).chain([""]).collect();
    let folder = path::join(SKILLS, skill.name());
    paths.into_iter().rev().map(|below| path::join(&folder, below)).collect()
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

fn about(path: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", quoted(path)))
}
