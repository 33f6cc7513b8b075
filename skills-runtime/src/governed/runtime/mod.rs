//! What is built once and shared by all sessions.

mod builder;
mod error;
mod roster;
#[cfg(feature = "scripts")]
mod scripts;
#[cfg(feature = "load")]
mod sourced;
mod supply;

use std::sync::Arc;

use tokio::sync::watch;

pub(super) use self::builder::Settings;
pub use self::builder::SkillRuntimeBuilder;
pub use self::error::BuildError;
pub(super) use self::roster::{Action, Offer, Roster};
use super::{Context, Session, SessionError, SessionState};
use crate::SkillSet;

/// When a skill's instructions and tools reach the model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// Tools are offered, and a skill's instructions join the system prompt once one of its tools is called.
    #[default]
    Lazy,
    /// Every enabled skill is active from the start.
    Eager,
    /// A skill's tools are hidden, and refused, until `load_skill`, so the model has the policy before it acts.
    /// Activation never changes the system prompt. Turns discovery on.
    OnLoad,
}

/// Skills bound to their tools and guardrails. Build one, and start a [`Session`] for each conversation.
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
pub struct SkillRuntime(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    settings: Settings,
    roster: watch::Sender<Arc<Roster>>,
}

impl SkillRuntime {
    /// Starts a runtime for `skills`.
    pub fn builder(skills: &SkillSet) -> SkillRuntimeBuilder {
        SkillRuntimeBuilder::new(skills)
    }

    fn new(settings: Settings, roster: Roster) -> Self {
        Self(Arc::new(Inner { settings, roster: watch::Sender::new(Arc::new(roster)) }))
    }

    /// Starts a conversation, and its first run.
    pub async fn session(&self, context: Context) -> Session {
        Session::start(self.clone(), context, None).await
    }

    /// Goes on with the conversation of a [`Session::snapshot`], in the run that it was in.
    ///
    /// Predicates are asked again, and the hook is not called for skills that were already active. A snapshot is
    /// trusted, and one that is resumed twice can have its approvals settled twice.
    ///
    /// # Errors
    /// If an active skill cannot be read from the runtime's source.
    pub async fn resume(&self, context: Context, state: SessionState) -> Result<Session, SessionError> {
        Session::resume(self.clone(), context, None, state).await
    }

    /// [`session`](Self::session) with a set of its own, such as one tenant's overlay, in place of the runtime's.
    ///
    /// The runtime's tools stay available, under the guardrails that its skills put on them.
    ///
    /// # Errors
    /// If `skills` cannot be bound, as when one names a guardrail that is not supplied.
    pub async fn session_with(&self, context: Context, skills: &SkillSet) -> Result<Session, SessionError> {
        Ok(Session::start(self.clone(), context, Some(self.bind_own(skills)?)).await)
    }

    /// [`resume`](Self::resume) for a session from [`session_with`](Self::session_with). A snapshot holds no skills.
    ///
    /// # Errors
    /// Those of both.
    pub async fn resume_with(
        &self,
        context: Context,
        state: SessionState,
        skills: &SkillSet,
    ) -> Result<Session, SessionError> {
        Session::resume(self.clone(), context, Some(self.bind_own(skills)?), state).await
    }

    /// Serves `skills` from now on. A run keeps the set that it started with.
    ///
    /// The tools of the builder's set stay available, under the guardrails that its skills put on them.
    ///
    /// # Errors
    /// If `skills` cannot be bound. The runtime then keeps the set that it had.
    pub fn replace_skills(&self, skills: &SkillSet) -> Result<(), BuildError> {
        self.replace_roster(Roster::bind_in_place_of(&self.settings().base, skills, self.settings())?);
        Ok(())
    }

    /// The skills that a new session would get, enabled or not.
    ///
    /// Those of a source are as it listed them, without their resources. A session that is given a set made from
    /// them reads them on first use.
    pub fn skills(&self) -> SkillSet {
        self.roster().set.clone()
    }

    /// Whether a model may read the files of its skills as they are: discovery is on, and no guardrail runs on
    /// its tools. An adapter asks before it hands files out in a way of its own.
    pub fn is_freely_readable(&self) -> bool {
        self.settings().has_discovery() && self.settings().guardrails_for_all.is_empty()
    }

    /// Whether some of its tools are useless unless a session lasts from call to call: it has
    /// [`OnLoad`](Activation::OnLoad), checklists or the workspace tools. An adapter asks before it serves calls singly.
    pub fn is_stateful(&self) -> bool {
        let settings = self.settings();
        #[cfg(feature = "scripts")]
        if settings.scripts.workspace_tools {
            return true;
        }
        settings.activation == Activation::OnLoad || settings.checklist
    }

    fn bind_own(&self, skills: &SkillSet) -> Result<Arc<Roster>, BuildError> {
        let earlier = self.settings().base.overlay(&self.skills());
        Roster::bind_in_place_of(&earlier, skills, self.settings()).map(Arc::new)
    }

    fn replace_roster(&self, roster: Roster) {
        self.0.roster.send_replace(Arc::new(roster));
    }

    pub(super) fn roster(&self) -> Arc<Roster> {
        Arc::clone(&self.0.roster.borrow())
    }

    pub(super) fn watch_roster(&self) -> watch::Receiver<Arc<Roster>> {
        self.0.roster.subscribe()
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.0.settings
    }
}
