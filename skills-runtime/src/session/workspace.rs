//! A session's workspace, which its context holds so that tools can reach it too.

use std::sync::LazyLock;

use super::{Inner, Session, SessionRun};
use crate::{Context, Workspace};

impl Session {
    /// The session's private folder, through which to give it the user's files and take its results.
    pub fn workspace(&self) -> &Workspace {
        /// For a runtime without scripts. Each of its methods fails, and says that there is no workspace.
        static ABSENT: LazyLock<Workspace> = LazyLock::new(|| Workspace::new(None, Context::new()));
        self.context().workspace().unwrap_or(&ABSENT)
    }
}

impl Inner {
    /// `None` without scripts, even if the context came from a tool of another session and holds its workspace.
    pub(super) fn own_workspace(&self) -> Option<&Workspace> {
        self.runtime.settings().runner.as_ref().and(self.context.workspace())
    }
}

/// The workspace ends with the session, though a tool may hold on to the context for longer.
impl Drop for Inner {
    fn drop(&mut self) {
        if let Some(workspace) = self.own_workspace() {
            workspace.close();
        }
    }
}

impl<'a> SessionRun<'a> {
    pub(crate) fn workspace(self) -> &'a Workspace {
        self.session.workspace()
    }

    pub(crate) fn is_enabled(self, skill: &str) -> bool {
        self.run.position(skill).is_some()
    }
}
