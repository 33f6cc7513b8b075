//! A runtime that lists a source at the start, and reads each skill when it is first used.

use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OnceCell};

use super::{BuildError, Roster, Settings, SkillRuntime, SkillRuntimeBuilder};
use crate::governed::isolate::isolated;
use crate::{Frontmatter, Skill, SkillSet, Source, SourceError};

/// How long a source may take over one skill. No tool's timeout has begun by then.
const READ_TIMEOUT: Duration = Duration::from_mins(5);

/// A runtime's source.
#[derive(Clone)]
pub(crate) struct Origin {
    source: Arc<dyn Source>,
    /// Or a slow refresh could put its older listing over a later one.
    refreshing: Arc<Mutex<()>>,
}

/// The whole of a listed skill.
pub(crate) struct Deferred {
    source: Arc<dyn Source>,
    /// The builder's skill of the same name, whose guardrails it keeps.
    replaced: Option<Skill>,
    whole: OnceCell<Skill>,
}

impl SkillRuntimeBuilder {
    /// [`build`](Self::build), with the skills of `source` laid over those that the builder was given.
    ///
    /// Only the listing is read now. A skill is read when it is first used, within five minutes, and kept until
    /// [`refresh`](SkillRuntime::refresh). Which tools it offers, and under what limits, follows the listing.
    ///
    /// # Errors
    /// Also if the listing fails.
    pub async fn build_from(mut self, source: impl Source + 'static) -> Result<SkillRuntime, BuildError> {
        let origin = Origin { source: Arc::new(source), refreshing: Arc::default() };
        let roster = origin.bind(&self.settings).await?;
        self.settings.origin = Some(origin);
        self.finish(roster)
    }
}

impl SkillRuntime {
    /// Refreshes the source of [`build_from`](SkillRuntimeBuilder::build_from), if any, and lists it again.
    ///
    /// A run keeps the listing that it started with, and the skills that it has read.
    ///
    /// # Errors
    /// If the listing fails or cannot be bound. The runtime then keeps the skills that it had.
    pub async fn refresh(&self) -> Result<(), BuildError> {
        let Some(origin) = &self.settings().origin else { return Ok(()) };
        let _turn = origin.refreshing.lock().await;
        origin.source.refresh().await?;
        self.replace_roster(origin.bind(self.settings()).await?);
        Ok(())
    }
}

impl Origin {
    async fn bind(&self, settings: &Settings) -> Result<Roster, BuildError> {
        let listed = self.source.list_frontmatters().await?.into_iter().map(|Frontmatter(skill)| {
            let replaced = settings.base.find(skill.name()).cloned();
            let deferred = Deferred { source: Arc::clone(&self.source), replaced, whole: OnceCell::new() };
            Skill { deferred: Some(Arc::new(deferred)), ..skill }
        });
        Roster::bind(&settings.base.overlay(&SkillSet::new(listed).map_err(SourceError::from)?), settings)
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Origin")
    }
}

// A source's panic is caught where it is called, and leaves `whole` unset.
impl RefUnwindSafe for Deferred {}

impl Deferred {
    pub(super) fn of(listed: &Skill) -> Option<&Self> {
        (listed.deferred.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(super) fn get(&self) -> Option<&Skill> {
        self.whole.get()
    }

    /// A failure is not kept, so the next use tries again.
    pub(super) async fn read(&self, listed: &Skill) -> Result<&Skill, SourceError> {
        let load = || async {
            let loading = isolated(Some(READ_TIMEOUT), || self.source.load_skill(listed.name()));
            let whole =
                loading.await.map_err(|fault| SourceError::other(format!("the source {fault}")))??;
            if whole.name() != listed.name() {
                return Err(SourceError::other(format!(
                    "the source gave the skill {:?} instead",
                    whole.name()
                )));
            }
            Ok(self.replaced.as_ref().map(|replaced| whole.replacing(replaced)).unwrap_or(whole))
        };
        self.whole.get_or_try_init(load).await
    }
}
