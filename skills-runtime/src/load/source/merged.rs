//! Several sources as one.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;

use super::{Frontmatter, Source, SourceError};
use crate::{Resource, Skill, SkillSet};

/// Several sources as one. On a shared name the later wins, where [`SkillSet::overlay`] would let it.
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

    /// The source whose skill `name` wins, and those before it.
    async fn winner(&self, name: &str) -> Result<(&dyn Source, &[Arc<dyn Source>]), SourceError> {
        let mut winner = None;
        for (index, source) in self.0.iter().enumerate().rev() {
            // If no later source has the skill, the caller will ask the first one anyway.
            if index == 0 && winner.is_none() {
                return Ok((source.as_ref(), &[]));
            }
            let Some(Frontmatter(skill)) = found(source.load_frontmatter(name).await)? else { continue };
            if winner.is_none() || skill.is_trusted() {
                winner = Some((source.as_ref(), &self.0[..index]));
            }
            if skill.may_replace_trusted() {
                break;
            }
        }
        winner.ok_or_else(|| SourceError::unknown_skill(name))
    }
}

/// `None` for a skill that the source does not have.
fn found<T>(answer: Result<T, SourceError>) -> Result<Option<T>, SourceError> {
    match answer {
        Err(SourceError::UnknownSkill(_)) => Ok(None),
        answer => answer.map(Some),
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
        let (winner, earlier) = self.winner(name).await?;
        let mut skill = winner.load_skill(name).await?;
        for source in earlier.iter().rev() {
            if let Some(Frontmatter(replaced)) = found(source.load_frontmatter(name).await)? {
                skill = skill.replacing(&replaced);
            }
        }
        Ok(skill)
    }

    async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
        self.winner(name).await?.0.load_instructions(name).await
    }

    async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
        self.winner(name).await?.0.list_resources(name, path).await
    }

    async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
        self.winner(name).await?.0.load_resource(name, path).await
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
