//! The interface between the tools and the machine that holds the files and runs the programs.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{fmt, io};

use async_trait::async_trait;

use crate::{Context, ProcessOutput, Resource};

/// Makes workspaces on another machine, for [`Scripts::remote`](crate::Scripts::remote).
///
/// Implement it with [`#[async_trait]`](macro@crate::async_trait). The message of any error, here or from the
/// [`WorkspaceBackend`], may reach the model, so keep secrets out of it.
#[async_trait]
pub trait Executor: Send + Sync {
    /// Makes a private workspace that holds the empty `folders`, when a session first needs one.
    async fn open(&self, context: &Context, folders: &[&str]) -> io::Result<Box<dyn WorkspaceBackend>>;
}

/// One session's files and processes. It is dropped with the session.
///
/// A path is `/`-separated, leads down from the root and has no `.` or `..`; the empty one is the root. A link
/// that leaves the workspace must not be followed.
#[async_trait]
pub trait WorkspaceBackend: Send + Sync {
    /// The workspace's absolute path, as its programs see it.
    fn root(&self) -> &str;

    /// Writes files and the folders above them. Those that are executable get the mode bit. A file that cannot be
    /// written whole should stay as it was.
    async fn write(&self, files: Vec<Resource>) -> io::Result<()>;

    /// Deletes files and empty folders, in order. One that is missing or cannot be deleted is passed over.
    async fn remove(&self, paths: &[String]) -> io::Result<()>;

    /// Reads a regular file. A folder is [`IsADirectory`](io::ErrorKind::IsADirectory), and a file of over `limit`
    /// bytes is [`FileTooLarge`](io::ErrorKind::FileTooLarge).
    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>>;

    /// The paths, from the root, of the regular files at any depth below `folder`.
    async fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// Runs a program with its input closed. It and its children end when it exits or the future is dropped.
    ///
    /// It should first make again any of the workspace's folders that an earlier program has deleted.
    async fn run(&self, invocation: &Invocation) -> io::Result<ProcessOutput>;
}

/// A program for a [`WorkspaceBackend`] to run. No shell may interpret any part of it.
#[derive(Clone)]
pub struct Invocation {
    pub(super) programs: Vec<String>,
    pub(super) args: Vec<String>,
    pub(super) folder: String,
    pub(super) env: BTreeMap<String, String>,
    pub(super) timeout: Duration,
    pub(super) output_limit: usize,
}

impl Invocation {
    /// The names or paths that the program may go by, such as `python3` and `python`. The first that exists runs.
    pub fn programs(&self) -> &[String] {
        &self.programs
    }

    /// Its arguments.
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// The absolute path of the folder that it starts in.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// Its whole environment, to which the backend adds `PATH` if that is not here.
    pub fn env(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// When the session will drop the call.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// How many bytes to keep of each output stream's start. The rest is to be read, and its end may be passed to
    /// [`ProcessOutput::with_ends`].
    pub fn output_limit(&self) -> usize {
        self.output_limit
    }
}

// The arguments are the user's, and the environment may hold keys.
impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invocation").field("programs", &self.programs).finish_non_exhaustive()
    }
}
