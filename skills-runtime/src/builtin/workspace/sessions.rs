//! Gives each session its workspace.

use std::io;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;

use crate::runtime::{BuildError, Workspaces};
use crate::workspace::{Runner, SetupError};
use crate::{Context, Session, SkillSet, Workspace};

impl Session {
    /// The session's private folder, through which to give it the user's files and take its results.
    pub fn workspace(&self) -> &Workspace {
        workspace_in(self.context())
    }
}

/// Without scripts, a workspace whose every method says that there is none.
pub(super) fn workspace_in(context: &Context) -> &Workspace {
    static ABSENT: LazyLock<Workspace> = LazyLock::new(|| Workspace::new(None, Context::new()));
    context.workspace().unwrap_or(&ABSENT)
}

#[derive(Debug)]
pub(super) struct SessionWorkspaces(pub(super) Arc<Runner>);

#[async_trait]
impl Workspaces for SessionWorkspaces {
    fn bind(&self, skills: &SkillSet) -> Result<(), BuildError> {
        Ok(self.0.bind_grants(skills)?)
    }

    fn attach(&self, context: Context) -> Context {
        context.clone().with(Workspace::new(Some(Arc::clone(&self.0)), context))
    }

    fn kept_name(&self, context: &Context) -> Option<String> {
        workspace_in(context).kept_name()
    }

    async fn reopen(&self, context: &Context, name: &str) -> io::Result<()> {
        workspace_in(context).reopen(name).await
    }

    fn close(&self, context: &Context) {
        workspace_in(context).close();
    }
}

impl From<SetupError> for BuildError {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::SandboxUnavailable(reason) => Self::SandboxUnavailable(reason),
            SetupError::Invalid(reason) => Self::InvalidScripts(reason),
        }
    }
}
