//! What is built once and shared by all sessions.

mod builder;
mod error;
mod functions;
mod overview;
mod registered;
mod registry;
mod settings;
#[cfg(feature = "load")]
mod sourced;
mod supplied;
#[cfg(feature = "scripts")]
mod sync;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::watch;

pub use self::builder::SkillRuntimeBuilder;
pub use self::error::{BuildError, SessionError};
pub(crate) use self::registered::{Implementation, RegisteredTool};
pub(crate) use self::registry::Registry;
pub use self::settings::Activation;
pub(crate) use self::settings::Settings;
#[cfg(feature = "load")]
pub(crate) use self::sourced::Deferred;
#[cfg(feature = "scripts")]
pub use self::sync::SyncError;
use crate::approval::MemoryStore;
use crate::{ApprovalStore, SkillSet, Tool, UnknownSkill};

/// Skills bound to their tools and guardrails. Build one, and start a [`Session`](crate::Session) for each conversation.
///
/// Cheap to clone. It needs a Tokio runtime with the timer on.
///
/// ```
/// use skills_runtime::serde_json::json;
/// use skills_runtime::{Context, SkillRuntime, SkillSet, skills, tool};
///
/// /// Get tomorrow's weather.
/// #[tool]
/// async fn forecast(city: String) -> Result<String, String> {
///     Ok(format!("Sunny in {city}"))
/// }
///
/// static SKILLS: SkillSet = skills!("skills", tools = [forecast]);
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let runtime = SkillRuntime::builder(&SKILLS).build()?;
/// let session = runtime.session(Context::new()).await;
/// assert_eq!(session.call("forecast", json!({"city": "Osaka"})).await?.text(), "Sunny in Osaka");
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct SkillRuntime {
    inner: Arc<Inner>,
    /// From [`with_tool`](Self::with_tool).
    pub(crate) added: Arc<[Arc<RegisteredTool>]>,
}

#[derive(Debug)]
struct Inner {
    settings: Settings,
    registry: watch::Sender<Arc<Registry>>,
    has_cut_catalog: AtomicBool,
    /// Used if the settings have no store.
    approvals: MemoryStore,
}

impl SkillRuntime {
    fn new(settings: Settings, registry: Registry) -> Result<Self, BuildError> {
        // `enabled` is checked against the first set only, since a replacement may lack some of its skills.
        let given = registry.given();
        if let Some((name, _)) = settings.predicates.iter().find(|(name, _)| given.position(name).is_none()) {
            return Err(BuildError::UnknownSkill(UnknownSkill::new(name, registry.set.names())));
        }
        #[cfg(feature = "scripts")]
        let settings = settings.with_runner(&given)?;
        registry.warn_of_shared_names();
        let inner = Arc::new(Inner {
            settings,
            registry: watch::Sender::new(Arc::new(registry)),
            has_cut_catalog: false.into(),
            approvals: MemoryStore::default(),
        });
        Ok(Self { inner, added: Arc::new([]) })
    }

    /// Serves `skills` from now on. A run keeps the set that it started with.
    ///
    /// The tools of the builder's set stay available, under the guardrails that its skills put on them.
    ///
    /// # Errors
    /// If `skills` cannot be bound. The runtime then keeps the set that it had.
    pub fn replace_skills(&self, skills: &SkillSet) -> Result<(), BuildError> {
        self.replace_registry(Registry::bind_in_place_of(&self.settings().base, skills, self.settings())?);
        Ok(())
    }

    /// The skills that a new session would get, enabled or not.
    ///
    /// Those of a source are as it listed them, without their resources. A session that is given a set made from
    /// them reads them on first use.
    pub fn skills(&self) -> SkillSet {
        self.registry().set.clone()
    }

    /// Whether discovery is on with no guardrail on its tools, so that the model can already read every skill's
    /// files unchecked. If not, an adapter that served those files directly would bypass the program's rules.
    pub fn is_freely_readable(&self) -> bool {
        self.registry().has_discovery && self.settings().guardrails_for_all.is_empty()
    }

    /// Whether some of its tools work only if a session lasts from call to call, as with
    /// [`OnLoad`](Activation::OnLoad), checklists, unloading or the workspace tools. If so, an adapter must not
    /// start a new session for each call.
    pub fn is_stateful(&self) -> bool {
        self.settings().activation == Activation::OnLoad
            || self.registry().builtins().any(|tool| tool.is_stateful)
    }

    /// Whether its sessions have a [workspace](crate::Session::workspace), in which calls can make files.
    #[cfg(feature = "scripts")]
    pub fn has_scripts(&self) -> bool {
        self.settings().scripts.is_some()
    }

    /// A handle to this runtime whose sessions also offer `tool`, under the guardrails for all tools.
    ///
    /// It is for an adapter that brings a tool of its own. It follows this runtime's skills.
    ///
    /// # Errors
    /// If the tool cannot be offered, as when the runtime has one of its name.
    pub fn with_tool(&self, tool: Tool) -> Result<Self, BuildError> {
        let name = tool.name().to_owned();
        let is_taken =
            self.registry().tool(&name).is_some() || self.added.iter().any(|added| added.name == name);
        if let Some(reason) = tool.flaw().or(is_taken.then(|| "another tool has its name".to_owned())) {
            return Err(BuildError::InvalidTool { tool: name, reason });
        }
        let added = self.added.iter().cloned().chain([Arc::new(RegisteredTool::own(tool, self.settings()))]);
        Ok(Self { inner: Arc::clone(&self.inner), added: added.collect() })
    }

    /// Binds a set that one session has in the place of the runtime's.
    pub(crate) fn bind_own(&self, skills: &SkillSet) -> Result<Arc<Registry>, BuildError> {
        let earlier = self.settings().base.overlay(&self.skills());
        Registry::bind_in_place_of(&earlier, skills, self.settings()).map(Arc::new)
    }

    fn replace_registry(&self, mut registry: Registry) {
        registry.keep_revisions(&self.registry());
        self.inner.registry.send_replace(Arc::new(registry));
    }

    pub(crate) fn registry(&self) -> Arc<Registry> {
        Arc::clone(&self.inner.registry.borrow())
    }

    pub(crate) fn watch_registry(&self) -> watch::Receiver<Arc<Registry>> {
        self.inner.registry.subscribe()
    }

    /// Notes that a catalogue was over its budget. True only the first time.
    pub(crate) fn is_first_cut_catalog(&self) -> bool {
        !self.inner.has_cut_catalog.swap(true, Ordering::Relaxed)
    }

    pub(crate) fn approval_store(&self) -> &dyn ApprovalStore {
        self.settings().approval_store.as_deref().unwrap_or(&self.inner.approvals)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.inner.settings
    }
}
