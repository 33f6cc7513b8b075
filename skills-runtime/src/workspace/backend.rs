//! All that a workspace asks of the machine that it is on. This one can do more than an `Executor` is asked to.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::time::SystemTime;

use async_trait::async_trait;

use super::layout::OUTPUTS;
use super::output::Capture;
use super::{Invocation, ProcessOutput};
use crate::Resource;

/// Paths are as for a [`WorkspaceBackend`](crate::WorkspaceBackend).
#[async_trait]
pub(super) trait Backend: Send + Sync {
    /// The workspace's absolute path, as its programs see it.
    fn root(&self) -> &str;

    /// The name under which a kept workspace can be opened again.
    fn kept_name(&self) -> Option<&str> {
        None
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>>;

    async fn write(&self, file: Resource) -> io::Result<()>;

    /// The regular files at any depth below `folder`.
    async fn list(&self, folder: &str) -> io::Result<Listing>;

    /// What is in `outputs`, as far as that is known without a request to another machine.
    async fn known_outputs(&self) -> io::Result<Listing> {
        self.list(OUTPUTS).await
    }

    /// Writes a skill's files, whose paths start at its `folder`.
    async fn write_skill(&self, folder: &str, files: Vec<Resource>) -> io::Result<()>;

    /// Deletes these files from a skill's `folder`, and the folders that this leaves empty.
    async fn remove_skill(&self, folder: &str, files: Vec<String>) -> io::Result<()>;

    /// Makes the workspace's own folders usable again, and tells which of `files` a program has deleted.
    async fn check(&self, files: Vec<String>) -> HashSet<String>;

    /// What the program writes goes to `capture` as it comes, if the machine allows.
    async fn run(&self, job: Job, capture: &Capture) -> io::Result<ProcessOutput>;

    /// Deletes the workspace. By default that is left until it is dropped.
    async fn delete(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Files by path, each with its size and time of change if the machine tells them.
pub(super) type Listing = BTreeMap<String, Option<(u64, SystemTime)>>;

/// A program, and whose it is.
pub(super) struct Job {
    pub(super) invocation: Invocation,
    pub(super) caller: Caller,
}

#[derive(Debug, Clone)]
pub(super) enum Caller {
    /// The model, with a command of its own.
    Model,
    Skill {
        /// The skill's name, if it holds a grant.
        granted: Option<String>,
        /// From the workspace's root.
        folder: String,
        #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only a sandbox reads it"))]
        is_trusted: bool,
    },
}

impl Caller {
    pub(super) fn granted(&self) -> Option<&str> {
        match self {
            Self::Model => None,
            Self::Skill { granted, .. } => granted.as_deref(),
        }
    }
}

/// `files` and the folders above them, each before the folder that holds it. The last is the empty path.
pub(super) fn with_folders(files: &[String]) -> Vec<&str> {
    let folders = files.iter().flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]));
    let mut paths: Vec<&str> = files.iter().map(String::as_str).chain(folders).chain([""]).collect();
    paths.sort_unstable_by(|a, b| b.cmp(a));
    paths.dedup();
    paths
}
