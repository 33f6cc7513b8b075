//! Starts and resumes sessions.

use std::io;
use std::sync::{Arc, Mutex};

use super::run::Run;
use super::{Inner, Progress, Session, SessionState, State};
use crate::runtime::Registry;
use crate::{Context, SessionError, SkillRuntime, SkillSet};

impl SkillRuntime {
    /// Starts a conversation, and its first run.
    pub async fn session(&self, context: Context) -> Session {
        self.start(context, None).await
    }

    /// Goes on with the conversation of a [`Session::snapshot`], in the run that it was in.
    ///
    /// Predicates are asked again, and the hook is not called for skills that were already active. Its held
    /// calls can be approved only by a runtime with the [store](crate::SkillRuntimeBuilder::approval_store) that
    /// recorded them.
    ///
    /// # Errors
    /// If the snapshot names a [`Caller`](crate::Caller) that is not the one in `context`, its workspace had
    /// files and was not kept, its kept workspace is gone, or an active skill cannot be read from the runtime's source.
    pub async fn resume(&self, context: Context, state: SessionState) -> Result<Session, SessionError> {
        self.restore(context, None, state).await
    }

    /// [`session`](Self::session) with a set of its own, such as one tenant's overlay, in place of the runtime's.
    ///
    /// The runtime's tools stay available, under the guardrails that its skills put on them.
    ///
    /// # Errors
    /// If `skills` cannot be bound, as when one names a guardrail that is not supplied.
    pub async fn session_with(&self, context: Context, skills: &SkillSet) -> Result<Session, SessionError> {
        Ok(self.start(context, Some(self.bind_own(skills)?)).await)
    }

    /// [`resume`](Self::resume) for a session from [`session_with`](Self::session_with). A snapshot holds no skills.
    ///
    /// # Errors
    /// If `skills` cannot be bound, or for any reason that [`resume`](Self::resume) fails.
    pub async fn resume_with(
        &self,
        context: Context,
        state: SessionState,
        skills: &SkillSet,
    ) -> Result<Session, SessionError> {
        self.restore(context, Some(self.bind_own(skills)?), state).await
    }

    async fn start(&self, context: Context, own_registry: Option<Arc<Registry>>) -> Session {
        let session = self.open(context, own_registry, Progress::default()).await;
        session.prepare_or_warn().await;
        session
    }

    async fn restore(
        &self,
        context: Context,
        own_registry: Option<Arc<Registry>>,
        mut state: SessionState,
    ) -> Result<Session, SessionError> {
        if state.progress.caller.take().is_some_and(|caller| Some(caller) != context.caller_id()) {
            return Err(SessionError::OtherCaller);
        }
        if state.progress.unkept_workspace {
            return Err(SessionError::WorkspaceNotKept);
        }
        let kept = state.progress.workspace.take();
        let session = self.open(context, own_registry, state.progress).await;
        if let Some(name) = kept {
            let reopened = Err(io::Error::new(io::ErrorKind::Unsupported, "the runtime has no `scripts`"));
            #[cfg(feature = "scripts")]
            let reopened = match session.0.own_workspace() {
                Some(workspace) => workspace.reopen(&name).await,
                None => reopened,
            };
            reopened.map_err(|cause| SessionError::Workspace { name, cause })?;
        }
        session.prepare().await?;
        Ok(session)
    }

    async fn open(
        &self,
        context: Context,
        own_registry: Option<Arc<Registry>>,
        progress: Progress,
    ) -> Session {
        // It may come from a tool of another session.
        let context = context.outside_call();
        #[cfg(feature = "scripts")]
        let context = match self.settings().runner.clone() {
            Some(runner) => context.clone().with(crate::Workspace::new(Some(runner), context)),
            None => context,
        };
        let run = Run::start(self, own_registry.as_ref(), &context).await;
        let state = Mutex::new(State { run, progress });
        let settling = tokio::sync::Mutex::default();
        Session(Arc::new(Inner { runtime: self.clone(), context, own_registry, state, settling }))
    }
}
