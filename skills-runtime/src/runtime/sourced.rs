//! A runtime that lists a source at the start, and reads each skill when it is first used.

use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::{Mutex, OnceCell};

use super::deferred::Deferred;
use super::{BuildError, Registry, SessionError, Settings, SkillRuntime, SkillRuntimeBuilder};
use crate::tool::callback::supervised;
use crate::{Frontmatter, Skill, SkillSet, Source, SourceError};

/// How long a source may take to read one skill. No tool's timeout has begun by then.
const READ_TIMEOUT: Duration = Duration::from_mins(5);

struct RuntimeSource {
    source: Arc<dyn Source>,
    /// Held during a refresh, so that a slow one cannot replace a newer listing with its older one.
    refreshing: Mutex<()>,
}

struct ListedSkill {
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
    pub async fn build_from(self, source: impl Source + 'static) -> Result<SkillRuntime, BuildError> {
        let source = RuntimeSource { source: Arc::new(source), refreshing: Mutex::default() };
        let mut settings = self.into_settings()?;
        let registry = source.bind(&settings).await?;
        settings.extend(source);
        SkillRuntime::new(settings, registry)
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
        let Some(current) = self.settings().extensions.get::<RuntimeSource>() else { return Ok(()) };
        let _refreshing = current.refreshing.lock().await;
        current.source.refresh().await?;
        self.replace_registry(current.bind(self.settings()).await?);
        Ok(())
    }
}

impl RuntimeSource {
    async fn bind(&self, settings: &Settings) -> Result<Registry, BuildError> {
        let listed = self.source.list_frontmatters().await?.into_iter().map(|Frontmatter(skill)| {
            let replaced = settings.base.find(skill.name()).cloned();
            let listed = ListedSkill { source: Arc::clone(&self.source), replaced, whole: OnceCell::new() };
            Skill { deferred: Some(Arc::new(Box::new(listed) as Box<dyn Deferred>)), ..skill }
        });
        Registry::bind(&settings.base.overlay(&SkillSet::new(listed).map_err(SourceError::from)?), settings)
    }
}

// A source's panic is caught where it is called, and leaves `whole` unset.
impl RefUnwindSafe for ListedSkill {}

#[async_trait]
impl Deferred for ListedSkill {
    fn get(&self) -> Option<&Skill> {
        self.whole.get()
    }

    async fn read(&self, listed: &Skill) -> Result<&Skill, SessionError> {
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
            // A source's own listing need not say that a skill is untrusted.
            if !whole.may_replace_trusted() && self.replaced.as_ref().is_some_and(Skill::is_trusted) {
                return Err(SourceError::other("it is untrusted, and has the name of a trusted skill"));
            }
            Ok(self.replaced.as_ref().map(|replaced| whole.replacing(replaced)).unwrap_or(whole))
        };
        let failed = |cause| SessionError::Source { skill: listed.name().to_owned(), cause };
        self.whole.get_or_try_init(load).await.map_err(failed)
    }
}
