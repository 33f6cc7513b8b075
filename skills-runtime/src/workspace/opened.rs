//! A workspace that exists: its backend, and what the session remembers about its files.

use std::io;
use std::sync::atomic::AtomicBool;

use tokio::sync::Mutex;

use super::executor::Listing;
use super::layout::OUTPUTS;
use super::local::LocalWorkspace;
use super::skills::WrittenSkills;
use super::{WorkspaceBackend, is_output};
use crate::Resource;

pub(super) struct Opened {
    pub(super) backend: Box<dyn WorkspaceBackend>,
    /// The same backend, if it is on this machine, for what only that can do.
    pub(super) local: Option<LocalWorkspace>,
    pub(super) skills: Mutex<WrittenSkills>,
    /// What `outputs` held when it was last listed or written to.
    pub(super) last_outputs: Mutex<Listing>,
    /// Whether `bash` has run, or a script has failed, since the skills' files were last checked.
    pub(super) needs_check: AtomicBool,
}

impl Opened {
    pub(super) fn new(backend: Box<dyn WorkspaceBackend>, local: Option<LocalWorkspace>) -> Self {
        let (skills, last_outputs, needs_check) = Default::default();
        Self { backend, local, skills, last_outputs, needs_check }
    }

    pub(super) async fn write(&self, file: Resource) -> io::Result<()> {
        if is_output(file.path()) {
            self.last_outputs.lock().await.insert(file.path().to_owned(), None);
        }
        self.backend.write(vec![file]).await
    }

    pub(super) async fn list(&self, folder: &str) -> io::Result<Listing> {
        let listing = self.backend.list_with_metadata(folder).await?;
        if folder == OUTPUTS {
            self.last_outputs.lock().await.clone_from(&listing);
        }
        Ok(listing)
    }
}
