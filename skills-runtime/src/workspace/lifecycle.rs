//! Makes a workspace, finds a kept one again, and deletes it.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{self, Arc};

use tokio::sync::Mutex;

use super::local::LocalWorkspace;
use super::siblings::Siblings;
use super::{Opened, Runner, Workspace};
use crate::Context;
use crate::lock::lock;

impl Context {
    /// The session's workspace, for a tool or a guardrail. `None` if the runtime has no
    /// [`scripts`](crate::SkillRuntimeBuilder::scripts).
    pub fn workspace(&self) -> Option<&Workspace> {
        self.get()
    }
}

impl Workspace {
    /// Deletes the workspace and all its files, kept or not. If the session goes on, it gets an empty one.
    ///
    /// On another machine, the backend is dropped, just as when the session ends.
    ///
    /// # Errors
    /// If some of it cannot be deleted.
    pub async fn delete(&self) -> io::Result<()> {
        self.runner()?;
        let _changing = self.changing.lock().await;
        let Some(opened) = lock(&self.current).take() else { return Ok(()) };
        opened.backend.delete().await
    }

    pub(crate) fn new(runner: Option<Arc<Runner>>, context: Context) -> Self {
        Self {
            runner,
            // A context that comes from a tool of another session still holds that session's workspace.
            context: context.without::<Self>(),
            current: sync::Mutex::default(),
            is_closed: AtomicBool::new(false),
            changing: Mutex::default(),
            siblings: Siblings::default(),
            editing: Mutex::default(),
        }
    }

    /// The name by which [`reopen`](Self::reopen) finds the workspace, if it is kept and has been made.
    pub(crate) fn kept_name(&self) -> Option<String> {
        self.current()?.local.as_ref()?.kept_name()
    }

    /// Whether it may hold files that a new workspace would lack. Another machine is not asked.
    pub(crate) fn may_hold_work(&self) -> bool {
        self.current()
            .is_some_and(|opened| !opened.local.as_ref().is_some_and(LocalWorkspace::holds_only_skills))
    }

    /// Opens the kept workspace called `name`, instead of making a new one.
    pub(crate) async fn reopen(&self, name: &str) -> io::Result<()> {
        self.set(self.runner()?.reopen(name).await?);
        Ok(())
    }

    /// Ends the workspace with its session. Its files are deleted unless they are kept, and no new one is made.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
        let opened = lock(&self.current).take();
        drop(opened);
    }

    /// The workspace, which is made now if this is its first use.
    pub(super) async fn opened(&self) -> io::Result<Arc<Opened>> {
        let _changing = self.changing.lock().await;
        match self.current() {
            Some(opened) => Ok(opened),
            None if self.is_closed.load(Ordering::Relaxed) => Err(io::Error::other("the session has ended")),
            None => Ok(self.set(self.runner()?.open(&self.context).await?)),
        }
    }

    pub(super) fn current(&self) -> Option<Arc<Opened>> {
        lock(&self.current).clone()
    }

    pub(super) fn runner(&self) -> io::Result<&Arc<Runner>> {
        const OFF: &str = "there is no workspace, because the runtime was built without `scripts`";
        self.runner.as_ref().ok_or_else(|| io::Error::new(ErrorKind::Unsupported, OFF))
    }

    fn set(&self, opened: Opened) -> Arc<Opened> {
        Arc::clone(lock(&self.current).insert(Arc::new(opened)))
    }
}
