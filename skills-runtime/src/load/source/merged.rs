//! Several sources as one.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;

use super::{Frontmatter, Source, SourceError};
use crate::{Resource, Skill, SkillSet};

/// Several sources as one. On a shared name the later wins, as in [`SkillSet::overlay`].
///
/// A source that fails is an error, not a reason to ask the next. A refresh reaches every source, and gives
/// the first failure.
#[derive(Clone, Default)]
#[must_use]
pub struct MergedSource(Vec<Arc<dyn Source>>);

impl MergedSource {
    /// A source with no skills.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lays `source` over those so far.
    pub fn with(mut self, source: impl Source + 'static) -> Self {
        self.0.push(Arc::new(source));
        self
    }

    /// The answer of the last source that has the skill `name`.
    async fn winning<'a, T, F>(
        &'a self,
        name: &str,
        ask: impl Fn(&'a dyn Source) -> F,
    ) -> Result<T, SourceError>
    where
        F: Future<Output = Result<T, SourceError>>,
    {
        for source in self.0.iter().rev() {
            match ask(source.as_ref()).await {
                Err(SourceError::UnknownSkill(_)) => {}
                answer => return answer,
            }
        }
        Err(SourceError::unknown_skill(name))
    }
}

#[async_trait]
impl Source for MergedSource {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        let mut merged = SkillSet::default();
        for source in &self.0 {
            merged = merged.overlay(&Frontmatter::collect(source.list_frontmatters().await?)?);
        }
        merged.list_frontmatters().await
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let mut winner: Option<Skill> = None;
        for source in self.0.iter().rev() {
            let found = match &winner {
                None => source.load_skill(name).await,
                Some(winner) => {
                    source.load_frontmatter(name).await.map(|replaced| winner.replacing(&replaced.0))
                }
            };
            match found {
                Err(SourceError::UnknownSkill(_)) => {}
                found => winner = Some(found?),
            }
        }
        winner.ok_or_else(|| SourceError::unknown_skill(name))
    }

    async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
        self.winning(name, |source| source.load_instructions(name)).await
    }

    async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
        self.winning(name, |source| source.list_resources(name, path)).await
    }

    async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
        self.winning(name, |source| source.load_resource(name, path)).await
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        let mut merged = SkillSet::default();
        for source in &self.0 {
            merged = merged.overlay(&source.load_all().await?);
        }
        Ok(merged)
    }

    async fn refresh(&self) -> Result<(), SourceError> {
        let mut outcome = Ok(());
        for source in &self.0 {
            outcome = outcome.and(source.refresh().await);
        }
        outcome
    }
}

impl fmt::Debug for MergedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MergedSource").field("sources", &self.0.len()).finish()
    }
}
