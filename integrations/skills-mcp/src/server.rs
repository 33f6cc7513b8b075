//! What is served, whatever the transport.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use skills_runtime::{BuildError, Context, PendingApproval, SkillRuntime, SkillSet};

use crate::extension::Manifests;
use crate::run::RunLimits;

pub(crate) type Approver = dyn Fn(Context, PendingApproval) -> BoxFuture<'static, bool> + Send + Sync;

/// An MCP server for a runtime's skills and tools.
///
/// Start it with [`serve_stdio`](Self::serve_stdio) or [`bind`](Self::bind). To change its skills while it runs,
/// keep a clone of the runtime and call [`replace_skills`](SkillRuntime::replace_skills).
#[derive(Clone)]
#[must_use]
pub struct Server {
    pub(crate) runtime: SkillRuntime,
    pub(crate) context: Context,
    pub(crate) instructions: String,
    pub(crate) approver: Option<Arc<Approver>>,
    pub(crate) run_limits: RunLimits,
    pub(crate) has_extension: bool,
    pub(crate) manifests: Arc<Manifests>,
    identity: Implementation,
}

impl Server {
    /// Serves the tools that `runtime` offers, and its skills if it has discovery on.
    pub fn new(runtime: SkillRuntime) -> Self {
        Self {
            context: Context::new(),
            instructions: String::new(),
            approver: None,
            run_limits: RunLimits::default(),
            has_extension: runtime.is_freely_readable(),
            manifests: Arc::new(Manifests::new(runtime.clone())),
            identity: Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")),
            runtime,
        }
    }

    /// Serves `skills` with the discovery tools, and any tools that the macro was given.
    ///
    /// # Errors
    /// If the set cannot be bound, as when a skill names a guardrail that only a runtime could supply.
    pub fn from_skills(skills: &SkillSet) -> Result<Self, BuildError> {
        SkillRuntime::builder(skills).discovery(true).build().map(Self::new)
    }

    /// Sets the name and version that clients are told; this crate's by default.
    pub fn identity(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { identity: Implementation::new(name, version), ..self }
    }

    /// Adds text of your own to the instructions that a client gets for its model.
    pub fn instructions(self, instructions: impl Into<String>) -> Self {
        Self { instructions: instructions.into(), ..self }
    }

    /// Sets the context of every session. [`Http::authenticate`](crate::Http::authenticate) can give each client
    /// another.
    pub fn context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    /// Turns the Skills extension and its `skill://` resources on or off.
    ///
    /// They hand out the exact files of enabled skills, past every guardrail. So they are on by default only if
    /// the runtime [is freely readable](SkillRuntime::is_freely_readable).
    pub fn skills_extension(self, is_on: bool) -> Self {
        Self { has_extension: is_on, ..self }
    }

    /// Lets `approve` settle a call that a guardrail holds, while the client waits. Without it, all are denied.
    pub fn approve_with<F>(
        self,
        approve: impl Fn(Context, PendingApproval) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self { approver: Some(Arc::new(move |context, pending| Box::pin(approve(context, pending)))), ..self }
    }

    /// Ends a run once the client has been quiet for `pause`; 30 seconds by default.
    ///
    /// MCP does not say when the user speaks again, so a pause stands for it. The next run has fresh failure
    /// budgets and no abort, and asks the predicates again.
    pub fn run_pause(mut self, pause: Duration) -> Self {
        self.run_limits.pause = pause;
        self
    }

    /// Ends a run after `length` even if the client never pauses; 10 minutes by default.
    pub fn max_run_length(mut self, length: Duration) -> Self {
        self.run_limits.length = length;
        self
    }

    pub(crate) fn info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let capabilities = if self.has_extension {
            tools
                .enable_resources()
                .enable_resources_list_changed()
                .enable_skills_with_directory_read()
                .build()
        } else {
            tools.build()
        };
        ServerConfig::new(capabilities).with_server_info(self.identity.clone())
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("runtime", &self.runtime).finish_non_exhaustive()
    }
}
