//! What is served, whatever the transport.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use futures_util::FutureExt;
use rmcp::model::{
    Implementation, PromptsCapability, ProtocolVersion, ResourcesCapability, ServerCapabilities, ServerConfig,
};
use skills_runtime::{BuildError, Context, Decision, PendingApproval, Session, SkillRuntime, SkillSet};

use crate::approval::{Approver, Waiting};
use crate::extension::Manifests;
use crate::run::RunLimits;
use crate::transfer::upload_tool;

/// An MCP server for a runtime's skills and tools.
///
/// Start it with [`serve_stdio`](Self::serve_stdio) or [`bind`](Self::bind). To change its skills while it runs,
/// keep a clone of the runtime and call [`replace_skills`](SkillRuntime::replace_skills).
///
/// ```
/// # use skills_mcp::Server;
/// # async fn serve(runtime: skills_runtime::SkillRuntime) -> std::io::Result<()> {
/// Server::new(runtime).identity("acme", "1.0").file_transfer(true).serve_stdio().await
/// # }
/// ```
#[derive(Clone)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "each is an option")]
pub struct Server {
    pub(crate) runtime: SkillRuntime,
    pub(crate) context: Context,
    pub(crate) instructions: String,
    pub(crate) approver: Approver,
    pub(crate) waiting: Arc<Waiting>,
    pub(crate) run_limits: RunLimits,
    pub(crate) has_extension: bool,
    /// `None` follows the extension.
    has_prompts: Option<bool>,
    has_hidden_prompts: bool,
    has_file_transfer: bool,
    /// Whether the files that calls make are also copied to this machine's disk, where the user is.
    pub(crate) saves_outputs: bool,
    /// `None` until the program has chosen.
    requires_sessions: Option<bool>,
    pub(crate) max_request_values: usize,
    pub(crate) manifests: Arc<Manifests>,
    identity: Implementation,
}

impl Server {
    /// Serves the tools that `runtime` offers, and its skills if it has discovery on.
    pub fn new(runtime: SkillRuntime) -> Self {
        Self {
            context: Context::new(),
            instructions: String::new(),
            approver: Approver::Nobody,
            waiting: Arc::default(),
            run_limits: RunLimits::default(),
            has_extension: runtime.is_freely_readable(),
            has_prompts: None,
            has_hidden_prompts: true,
            has_file_transfer: false,
            saves_outputs: false,
            requires_sessions: None,
            max_request_values: 50_000,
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
    /// They serve the files of enabled skills without running any guardrail. So they are on by default only if
    /// the runtime [is freely readable](SkillRuntime::is_freely_readable).
    pub fn skills_extension(self, is_on: bool) -> Self {
        Self { has_extension: is_on, ..self }
    }

    /// Turns on or off the prompts with which a user calls a skill by name.
    ///
    /// They give its instructions without running any guardrail, so by default they are on where the
    /// [extension](Self::skills_extension) is.
    pub fn prompts(self, is_on: bool) -> Self {
        Self { has_prompts: Some(is_on), ..self }
    }

    /// Sets whether the skills that `disable-model-invocation` leaves to the user are prompts; they are by default.
    pub fn hidden_prompts(self, is_on: bool) -> Self {
        Self { has_hidden_prompts: is_on, ..self }
    }

    /// Offers `upload_file`, which puts a client's file in its session's `uploads`.
    ///
    /// It needs a runtime with [`scripts`](skills_runtime::SkillRuntimeBuilder::scripts).
    pub fn file_transfer(self, is_on: bool) -> Self {
        Self { has_file_transfer: is_on, ..self }
    }

    /// Lets `approve` settle a call that a guardrail holds, while the client waits. Without it, all are denied.
    ///
    /// It gives a [`Decision`] or a `bool`.
    pub fn approve_with<F>(
        self,
        approve: impl Fn(Context, PendingApproval) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output: Into<Decision>> + Send + 'static,
    {
        Self {
            approver: Approver::Program(Arc::new(move |context, pending| {
                Box::pin(approve(context, pending).map(Into::into))
            })),
            ..self
        }
    }

    /// Asks the client's user about a call that a guardrail holds, in the place of [`approve_with`](Self::approve_with).
    ///
    /// Only for a client that you trust: nothing proves that it asked anyone.
    ///
    /// The user has ten minutes to decide, and the call is then denied. Up to 256 calls of stateless clients can wait
    /// at once, over all clients, and further ones are denied.
    pub fn approve_by_elicitation(self) -> Self {
        Self { approver: Approver::Elicitation, ..self }
    }

    /// Offers only the revisions of MCP that have sessions, to which newer clients fall back.
    ///
    /// From revision 2026-07-28 a request belongs to no session. So this is on by default with
    /// [`file_transfer`](Self::file_transfer), if the runtime [is stateful](SkillRuntime::is_stateful), and over
    /// HTTP if it has scripts. Set it also if, over HTTP, failure budgets or an abort must last from call to call.
    pub fn require_sessions(self, is_on: bool) -> Self {
        Self { requires_sessions: Some(is_on), ..self }
    }

    /// Caps the JSON values in one request, each of which takes up to a kilobyte of memory; 50,000 by default.
    pub fn max_request_values(self, count: usize) -> Self {
        Self { max_request_values: count, ..self }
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

    /// Requires sessions by default if there are scripts. Over HTTP each stateless call would get an empty workspace,
    /// and its files would be gone once it was answered.
    pub(crate) fn over_http(mut self) -> Self {
        self.requires_sessions = self.requires_sessions.or(self.runtime.has_scripts().then_some(true));
        self
    }

    /// The server that connections share, with the tools that its settings add.
    pub(crate) fn finish(mut self) -> io::Result<Arc<Self>> {
        if self.has_file_transfer {
            self.runtime = self.runtime.with_tool(upload_tool()).map_err(io::Error::other)?;
        }
        Ok(Arc::new(self))
    }

    pub(crate) fn has_prompts(&self) -> bool {
        self.has_prompts.unwrap_or(self.has_extension)
    }

    pub(crate) fn has_resources(&self) -> bool {
        self.has_extension || self.runtime.has_scripts()
    }

    /// The skills from which prompts are made.
    pub(crate) fn prompt_skills(&self, session: &Session) -> SkillSet {
        if self.has_hidden_prompts { session.enabled_skills() } else { session.skills() }
    }

    /// The revisions of MCP that are offered. The last one with sessions is 2025-11-25.
    pub(crate) fn versions(&self) -> &'static [ProtocolVersion] {
        if self.requires_sessions.unwrap_or_else(|| self.has_file_transfer || self.runtime.is_stateful()) {
            ProtocolVersion::known_up_to(&ProtocolVersion::V_2025_11_25)
        } else {
            ProtocolVersion::KNOWN_VERSIONS
        }
    }

    pub(crate) fn info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let mut capabilities = if self.has_extension {
            tools
                .enable_resources()
                .enable_resources_list_changed()
                .enable_skills_with_directory_read()
                .build()
        } else {
            tools.build()
        };
        if self.has_resources() {
            capabilities.resources.get_or_insert_with(ResourcesCapability::default);
        }
        if self.has_prompts() {
            capabilities.prompts.insert(PromptsCapability::default()).list_changed = Some(true);
        }
        ServerConfig::new(capabilities).with_server_info(self.identity.clone())
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("runtime", &self.runtime).finish_non_exhaustive()
    }
}
