//! One conversation: what the model is shown, and what becomes of its calls.

mod access;
mod activation;
mod approval;
mod checklist;
mod error;
mod event;
mod execute;
mod normalize;
mod pipeline;
mod prompt;
mod resolve;
mod route;
mod run;
mod snapshot;
mod start;
mod trail;
mod truncate;
#[cfg(feature = "scripts")]
mod workspace;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

pub(crate) use self::access::SessionRun;
pub use self::approval::PendingApproval;
pub use self::checklist::OpenItem;
pub use self::error::Interrupt;
pub use self::event::{Event, EventKind};
use self::run::Run;
use self::snapshot::Progress;
pub use self::snapshot::SessionState;
use crate::lock::lock;
use crate::runtime::{Registry, Settings};
use crate::{Context, SkillRuntime, ToolSpec};

/// One conversation with a model. Clones are handles to the same session, and calls run concurrently.
///
/// Before each request to the model, ask for [`system_prompt`](Self::system_prompt) and [`tools`](Self::tools).
/// Pass each call that it makes to [`call`](Self::call). When the user speaks again, call
/// [`start_run`](Self::start_run).
///
/// ```
/// # use skills_runtime::serde_json::json;
/// # use skills_runtime::{Context, SkillRuntime, SkillSet, skills};
/// # static SKILLS: SkillSet = skills!("skills");
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let session = SkillRuntime::builder(&SKILLS).build()?.session(Context::new()).await;
/// let (prompt, tools) = (session.system_prompt("You are helpful."), session.tools());
/// // Send both to the model, and answer each call that it makes:
/// let answer = session.call("load_skill", json!({"name": "weather"})).await?;
/// assert_eq!(session.active_skills(), ["weather"]);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Session(Arc<Inner>);

struct Inner {
    runtime: SkillRuntime,
    context: Context,
    /// Set if the session does not follow the runtime's skills.
    own_registry: Option<Arc<Registry>>,
    /// Never held across an `await` or a callback.
    state: Mutex<State>,
    /// Held while an approval is settled, so that the guardrails of the next one see what its tool has done.
    settling: tokio::sync::Mutex<()>,
}

struct State {
    run: Arc<Run>,
    progress: Progress,
}

impl Session {
    /// Starts the next user turn: failure budgets are fresh, an abort is over, and predicates are asked again.
    ///
    /// Active skills, checklists and pending approvals carry over.
    pub async fn start_run(&self) {
        let run = Run::start(&self.0.runtime, self.0.own_registry.as_ref(), self.context()).await;
        {
            let mut state = self.state();
            state.run = run;
            state.progress.failures.clear();
            state.progress.aborted = None;
        }
        self.prepare_or_warn().await;
    }

    /// Waits until the runtime's skills have been replaced, so that [`start_run`](Self::start_run) would bring
    /// new ones. It returns at once if that has already happened. It never returns for a session from
    /// [`session_with`](SkillRuntime::session_with), which does not follow the runtime's skills.
    pub async fn outdated(&self) {
        let mut latest = self.0.runtime.watch_registry();
        // `changed` cannot fail, since the sender lives as long as the runtime.
        while self.0.own_registry.is_some() || Arc::ptr_eq(&self.run().registry, &self.0.runtime.registry()) {
            let _ = latest.changed().await;
        }
    }

    /// The tools to offer the model now.
    pub fn tools(&self) -> Vec<ToolSpec> {
        self.state().offered(self.settings()).map(|target| target.spec().clone()).collect()
    }

    /// A skill that has guardrails for `tool`, if the runtime has no such tool for them to guard.
    ///
    /// An adapter whose framework has tools of its own must not offer one of that name, since it would run unguarded.
    pub fn skill_expecting_to_guard(&self, tool: &str) -> Option<String> {
        self.run().registry.unbound_guards.get(tool).cloned()
    }

    /// What the session was started with, and its workspace if it has one.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// All that [`SkillRuntime::resume`] needs to go on with this conversation elsewhere.
    pub fn snapshot(&self) -> SessionState {
        let mut progress = self.state().progress.clone();
        progress.caller = self.context().caller_id();
        #[cfg(feature = "scripts")]
        if let Some(workspace) = self.0.own_workspace() {
            progress.workspace = workspace.kept_name();
            progress.unkept_workspace = progress.workspace.is_none() && workspace.may_hold_work();
        }
        SessionState { progress }
    }

    fn settings(&self) -> &Settings {
        self.0.runtime.settings()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    fn run(&self) -> Arc<Run> {
        Arc::clone(&self.state().run)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("active_skills", &self.active_skills()).finish_non_exhaustive()
    }
}
