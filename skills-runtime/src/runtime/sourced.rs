//! A runtime that lists a source at the start, and reads each skill when it is first used.

use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OnceCell};

use super::{BuildError, Registry, SessionError, Settings, SkillRuntime};
use crate::tool::callback::supervised;
use crate::{Frontmatter, Skill, SkillSet, Source, SourceError};

/// How long a source may take to read one skill. Reading comes before the tool starts, so the tool's timeout
/// does not cover it.
const READ_TIMEOUT: Duration = Duration::from_mins(5);

#[derive(Clone)]
pub(super) struct RuntimeSource {
    source: Arc<dyn Source>,
    /// Held during a refresh, so that a slow one cannot replace a newer listing with its older one.
    refreshing: Arc<Mutex<()>>,
}

/// Held by a skill that has only been listed, and reads the whole skill once.
pub(crate) struct Deferred {
    source: Arc<dyn Source>,
    /// The builder's skill of the same name, whose guardrails it keeps.
    replaced: Option<Skill>,
    whole: OnceCell<Skill>,
}

impl SkillRuntime {
    /// Refreshes the source of [`build_from`](crate::SkillRuntimeBuilder::build_from), if any, and lists it again.
    ///
    /// A run keeps the listing that it started with, and the skills that it has read.
    ///
    /// # Errors
    /// If the listing fails or cannot be bound. The runtime then keeps the skills that it had.
    pub async fn refresh(&self) -> Result<(), BuildError> {
        let Some(current) = &self.settings().source else { return Ok(()) };
        let _refreshing = current.refreshing.lock().await;
        current.source.refresh().await?;
        self.replace_registry(current.bind(self.settings()).await?);
        Ok(())
    }
}

impl RuntimeSource {
    pub(super) fn new(source: impl Source + 'static) -> Self {
        Self { source: Arc::new(source), refreshing: Arc::default() }
    }

    /// Lists the source, and binds its skills over the builder's.
    pub(super) async fn bind(&self, settings: &Settings) -> Result<Registry, BuildError> {
        let listed = self.source.list_frontmatters().await?.into_iter().map(|Frontmatter(skill)| {
            let replaced = settings.base.find(skill.name()).cloned();
            let deferred = Deferred { source: Arc::clone(&self.source), replaced, whole: OnceCell::new() };
            Skill { deferred: Some(Arc::new(deferred)), ..skill }
        });
        Registry::bind(&settings.base.overlay(&SkillSet::new(listed).map_err(SourceError::from)?), settings)
    }
}

// This keeps `Skill` unwind-safe. A source's panic is caught where it is called, and leaves `whole` unset.
impl RefUnwindSafe for Deferred {}

impl Deferred {
    /// The whole skill, if it has been read.
    pub(super) fn get(&self) -> Option<&Skill> {
        self.whole.get()
    }

    /// A failure is not kept, so the next use tries again.
    pub(super) async fn read(&self, listed: &Skill) -> Result<&Skill, SessionError> {
        let load = || async {
            let loading = supervised(Some(READ_TIMEOUT), || self.source.load_skill(listed.name()));
            let whole =
                loading.await.map_err(|fault| SourceError::other(format!("the source {fault}")))??;
            if whole.name() != listed.name() {
                return Err(SourceError::other(format!(
                    "the source gave the skill {:?} instead",
                    whole.name()
                )));
            }
            // The listing may have left out that the skill is untrusted, so this is checked again.
            if !whole.may_replace_trusted() && self.replaced.as_ref().is_some_and(Skill::is_trusted) {
                return Err(SourceError::other("it is untrusted, and has the name of a trusted skill"));
            }
            Ok(self.replaced.as_ref().map(|replaced| whole.replacing(replaced)).unwrap_or(whole))
        };
        let failed = |cause| SessionError::Source { skill: listed.name().to_owned(), cause };
        self.whole.get_or_try_init(load).await.map_err(failed)
    }
}
