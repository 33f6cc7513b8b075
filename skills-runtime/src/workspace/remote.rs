//! A workspace on another machine, in terms of the few things that its executor does.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use skills_format::path;

use super::backend::{Backend, Caller, Job, Listing, with_folders};
use super::layout::{OUTPUTS, SKILLS};
use super::output::Capture;
use super::{ProcessOutput, WorkspaceBackend, is_output};
use crate::Resource;
use crate::model::shared::Shared;

pub(super) struct RemoteWorkspace {
    backend: Box<dyn WorkspaceBackend>,
    /// Looking for deleted files takes a request, so it is done only after `bash`, or a script that failed.
    needs_check: AtomicBool,
    /// What `outputs` held when it was last listed or written to, which spares a request before each program.
    outputs: Mutex<Listing>,
}

impl RemoteWorkspace {
    pub(super) fn new(backend: Box<dyn WorkspaceBackend>) -> Self {
        Self { backend, needs_check: AtomicBool::new(false), outputs: Mutex::default() }
    }

    fn outputs(&self) -> MutexGuard<'_, Listing> {
        self.outputs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Backend for RemoteWorkspace {
    fn root(&self) -> &str {
        self.backend.root()
    }

    async fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.backend.read(path, limit).await
    }

    async fn write(&self, file: Resource) -> io::Result<()> {
        self.outputs().extend(is_output(file.path()).then(|| (file.path().to_owned(), None)));
        self.backend.write(vec![file]).await
    }

    async fn list(&self, folder: &str) -> io::Result<Listing> {
        let listing: Listing =
            self.backend.list(folder).await?.into_iter().map(|path| (path, None)).collect();
        if folder == OUTPUTS {
            self.outputs().clone_from(&listing);
        }
        Ok(listing)
    }

    async fn known_outputs(&self) -> io::Result<Listing> {
        Ok(self.outputs().clone())
    }

    async fn write_skill(&self, folder: &str, files: Vec<Resource>) -> io::Result<()> {
        let placed = |file: Resource| Resource { path: Shared::new(path::join(folder, file.path())), ..file };
        self.backend.write(files.into_iter().map(placed).collect()).await
    }

    async fn remove_skill(&self, folder: &str, files: Vec<String>) -> io::Result<()> {
        let paths: Vec<String> =
            with_folders(&files).into_iter().map(|below| path::join(folder, below)).collect();
        self.backend.remove(&paths).await
    }

    async fn check(&self, files: Vec<String>) -> HashSet<String> {
        if !self.needs_check.swap(false, Ordering::Relaxed) || files.is_empty() {
            return HashSet::new();
        }
        let present = match self.list(SKILLS).await {
            Err(error) if error.kind() != ErrorKind::NotFound => return HashSet::new(),
            listed => listed.unwrap_or_default(),
        };
        files.into_iter().filter(|file| !present.contains_key(file)).collect()
    }

    async fn run(&self, job: Job, _: &Capture) -> io::Result<ProcessOutput> {
        let output = self.backend.run(&job.invocation).await;
        if matches!(job.caller, Caller::Model) || !output.as_ref().is_ok_and(|output| output.exit_code == 0) {
            self.needs_check.store(true, Ordering::Relaxed);
        }
        output
    }
}
