//! A session's private folder and the programs that run in it, on this machine or another.

mod executor;
mod grant;
mod interpreter;
mod invocation;
mod layout;
mod lifecycle;
mod limits;
mod local;
mod needs;
mod network;
mod opened;
mod options;
mod output;
pub(crate) mod packages;
mod run;
mod runner;
mod shared_folders;
pub(crate) mod siblings;
mod skills;
mod tool_files;
mod turns;
mod upload;

use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::atomic::AtomicBool;
use std::sync::{self, Arc};

use skills_format::path;
use tokio::sync::Mutex;

pub use self::executor::{Executor, WorkspaceBackend};
pub use self::grant::Grant;
pub use self::invocation::Invocation;
pub(crate) use self::layout::ISOLATED_ROOT;
use self::layout::OUTPUTS;
pub(crate) use self::needs::Supply;
pub use self::network::Network;
use self::opened::Opened;
pub use self::options::Scripts;
pub use self::output::ProcessOutput;
pub(crate) use self::run::Prepared;
pub(crate) use self::runner::Runner;
use self::siblings::Siblings;
pub(crate) use self::skills::folder_of;
pub(crate) use self::tool_files::ToolFiles;
pub(crate) use self::turns::Turn;
use crate::wording::quoted;
use crate::{Context, Resource};

/// The largest file that [`Workspace::read`] takes into memory.
const READ_BYTES: u64 = 256 << 20;

/// A session's private folder, from [`Session::workspace`](crate::Session::workspace) or [`Context::workspace`].
///
/// It is made on first use, and is deleted with the session unless it is [kept](Scripts::keep_workspaces_in). Paths
/// are `/`-separated and start at its root, where `uploads`, `outputs` and `skills` are.
///
/// Every method fails if the runtime has no [`Scripts`], or a path or link leaves the workspace.
///
/// ```
/// # async fn work(session: skills_runtime::Session) -> std::io::Result<()> {
/// let workspace = session.workspace();
/// let path = workspace.upload("sales.csv", "month,total\n").await?;
/// // Tell the model of `path`. When it has finished:
/// for path in workspace.outputs().await? {
///     println!("{path} has {} bytes", workspace.read(&path).await?.len());
/// }
/// # Ok(()) }
/// ```
pub struct Workspace {
    runner: Option<Arc<Runner>>,
    /// The session's context without this workspace, or the two would keep each other alive.
    context: Context,
    current: sync::Mutex<Option<Arc<Opened>>>,
    is_closed: AtomicBool,
    /// Held while `current` is made or deleted.
    changing: Mutex<()>,
    pub(crate) siblings: Siblings,
    /// Models make calls in parallel, and one edit of a file must not undo another.
    pub(crate) editing: Mutex<()>,
}

#[expect(clippy::missing_errors_doc, reason = "said once, on the type")]
impl Workspace {
    /// The paths of the files in `outputs`, sorted, to pass to [`read`](Self::read).
    pub async fn outputs(&self) -> io::Result<Vec<String>> {
        self.list(OUTPUTS).await
    }

    /// Reads a file of up to 256 MiB.
    pub async fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_up_to(path, READ_BYTES).await
    }

    /// Writes a file, and makes the folders above it. If that fails, the file is as it was.
    pub async fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) -> io::Result<()> {
        let (opened, plain) = self.locate(path).await?;
        opened.write(Resource::new(plain, bytes)).await.map_err(|error| about(path, &error))
    }

    async fn read_up_to(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let (opened, plain) = self.locate(path).await?;
        opened.backend.read(&plain, limit).await.map_err(|error| about(path, &error))
    }

    async fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let (opened, plain) = self.locate(folder).await?;
        Ok(opened.list(&plain).await.map_err(|error| about(folder, &error))?.into_keys().collect())
    }

    /// Turns a path as someone wrote it into a plain one from the root. It may be absolute, as programs print it.
    fn resolve(&self, written: &str) -> Result<String, String> {
        let current = self.current();
        let root = current.as_ref().map_or("", |opened| opened.backend.root());
        plain_path(root, written).ok_or_else(|| {
            let is_in_own_tmp = root == ISOLATED_ROOT && written.starts_with("/tmp/");
            let or_copy = if is_in_own_tmp { ", or first copy it there with `bash`" } else { "" };
            format!("{} is outside the workspace; give a path from its root{or_copy}", quoted(written))
        })
    }

    /// The absolute path of `folder`, as programs see it.
    pub(crate) async fn absolute(&self, folder: &str) -> io::Result<String> {
        Ok(path::join(self.opened().await?.backend.root(), folder))
    }

    async fn locate(&self, written: &str) -> io::Result<(Arc<Opened>, String)> {
        let opened = self.opened().await?;
        Ok((opened, self.resolve(written).map_err(invalid)?))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("is_open", &self.current().is_some()).finish_non_exhaustive()
    }
}

/// Whether `path`, from the workspace's root, is that of a file for the user.
fn is_output(path: &str) -> bool {
    path::below(OUTPUTS, path).is_some()
}

/// `path` from `folder`, if it is that folder or lies in it.
fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if path == folder { Some("") } else { path::below(folder, path) }
}

/// The path from `root`, with no `.` or `..`, that `written` means. `None` if it leads out of `root`.
fn plain_path(root: &str, written: &str) -> Option<String> {
    let relative = inside(root, written).unwrap_or(written);
    let plain = path::resolve("", relative).filter(|_| !relative.starts_with(['/', '\\']))?;
    (plain.is_empty() || path::is_plain(&plain)).then_some(plain)
}

fn invalid(message: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

fn about(path: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", quoted(path)))
}
