//! One conversation: what the model is shown, and what becomes of its calls.

mod access;
mod activation;
mod approval;
mod checklist;
mod error;
mod execute;
mod normalize;
mod pipeline;
mod prompt;
#[cfg(feature = "search")]
mod request_catalog;
mod route;
mod run;
mod snapshot;
mod start;
mod trace;
mod truncate;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use self::approval::PendingApproval;
pub use self::checklist::OpenItem;
pub use self::error::Interrupt;
use self::run::Run;
use self::snapshot::Progress;
pub use self::snapshot::SessionState;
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
/// let session = SkillRuntime::builder(&SKILLS).discovery(true).build()?.session(Context::new()).await;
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
}

impl Drop for Inner {
    fn drop(&mut self) {
        if let Some(workspaces) = &self.runtime.settings().workspaces {
            workspaces.close(&self.context);
        }
    }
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
    /// new ones. It is ready at once if they already are, and never for a session with a set of its own.
    pub async fn outdated(&self) {
        let mut latest = self.0.runtime.watch_registry();
        // A replacement wakes this, and the sender lives as long as the runtime.
        while self.0.own_registry.is_some() || Arc::ptr_eq(&self.run().registry, &self.0.runtime.registry()) {
            let _ = latest.changed().await;
        }
    }

    /// The tools to offer the model now.
    pub fn tools(&self) -> Vec<ToolSpec> {
        self.state().offered(self.settings()).map(|target| target.spec().clone()).collect()
    }

    /// What the session was started with, and its workspace if it has one.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// All that [`SkillRuntime::resume`] needs to go on with this conversation elsewhere.
    pub fn snapshot(&self) -> SessionState {
        let workspace = self.settings().workspaces.as_ref().and_then(|all| all.kept_name(self.context()));
        SessionState { progress: Progress { workspace, ..self.state().progress.clone() } }
    }

    fn settings(&self) -> &Settings {
        self.0.runtime.settings()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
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
