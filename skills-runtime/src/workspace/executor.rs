//! The interface between the tools and the machine that holds the files and runs the programs.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use async_trait::async_trait;

use super::layout::SKILLS;
use crate::{Context, Invocation, ProcessOutput, Resource};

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
/// that leaves the workspace must not be followed. The five required methods are enough for every tool to work.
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

    /// Writes files that belong to the skill in `folder`. By default they are [written](Self::write) like any others.
    async fn write_skill(&self, _folder: &str, files: Vec<Resource>) -> io::Result<()> {
        self.write(files).await
    }

    /// Tells which of the skills' files at `paths` a program has deleted, so that they can be written again.
    async fn missing(&self, paths: Vec<String>) -> io::Result<HashSet<String>> {
        let present = match self.list(SKILLS).await {
            Err(error) if error.kind() == ErrorKind::NotFound => HashSet::new(),
            listed => HashSet::from_iter(listed?),
        };
        Ok(paths.into_iter().filter(|path| !present.contains(path)).collect())
    }

    /// [`list`](Self::list), with each file's size and time of last change, if those are known.
    ///
    /// By default they are not, and an answer names the files that a program made but not those that it changed.
    async fn list_with_metadata(&self, folder: &str) -> io::Result<Listing> {
        Ok(self.list(folder).await?.into_iter().map(|path| (path, None)).collect())
    }

    /// Called by [`Workspace::delete`](crate::Workspace::delete). By default the deleting is left to `Drop`.
    async fn delete(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Files by path, each with its size and time of last change if the backend knows them.
pub(super) type Listing = BTreeMap<String, Option<(u64, SystemTime)>>;
