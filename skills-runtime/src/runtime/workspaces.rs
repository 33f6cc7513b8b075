//! All that the runtime and a session know of workspaces, which are an optional feature.

use std::fmt::Debug;
use std::io;

use async_trait::async_trait;

use super::BuildError;
use crate::{Context, SkillSet};

/// Gives each session a workspace, which its context holds.
#[async_trait]
pub(crate) trait Workspaces: Debug + Send + Sync {
    /// Called once, with the skills that the runtime is built with.
    fn bind(&self, skills: &SkillSet) -> Result<(), BuildError>;

    /// A new session's context: the program's, with a workspace.
    fn attach(&self, context: Context) -> Context;

    /// The name by which a snapshot can find the workspace again, if there is one.
    fn kept_name(&self, context: &Context) -> Option<String>;

    async fn reopen(&self, context: &Context, name: &str) -> io::Result<()>;

    /// Called when the session is dropped. A tool may hold on to its context for longer.
    fn close(&self, context: &Context);
}
