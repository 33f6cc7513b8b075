//! A source with its listing, or all of it, in memory.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::{Mutex, RwLock};

use super::{Frontmatter, Source, SourceError};
use crate::{Resource, Skill, SkillSet};

/// A [`Source`] with its listing, or all of it, in memory until [`refresh`](Source::refresh) is called.
pub struct PreloadedSource {
    source: Arc<dyn Source>,
    is_complete: bool,
    cache: RwLock<SkillSet>,
    /// Held during a refresh, so that a slow one cannot replace a newer listing with its older one.
    refreshing: Mutex<()>,
}

impl PreloadedSource {
    /// Keeps the frontmatters, and asks `source` for the rest each time.
    ///
    /// # Errors
    /// If the listing fails.
    pub async fn frontmatters(source: impl Source + 'static) -> Result<Self, SourceError> {
        Self::new(Arc::new(source), false).await
    }

    /// Keeps every skill whole.
    ///
    /// # Errors
    /// If a skill cannot be read.
    pub async fn complete(source: impl Source + 'static) -> Result<Self, SourceError> {
        Self::new(Arc::new(source), true).await
    }

    async fn new(source: Arc<dyn Source>, is_complete: bool) -> Result<Self, SourceError> {
        let preloaded = Self { source, is_complete, cache: RwLock::default(), refreshing: Mutex::default() };
        *preloaded.cache.write().await = preloaded.read().await?;
        Ok(preloaded)
    }

    async fn read(&self) -> Result<SkillSet, SourceError> {
        if self.is_complete {
            return self.source.load_all().await;
        }
        Ok(Frontmatter::collect(self.source.list_frontmatters().await?)?)
    }

    /// Where instructions and resources are read from: the cache if it is complete, or else the source.
    async fn contents(&self) -> Arc<dyn Source> {
        if self.is_complete { Arc::new(self.cache.read().await.clone()) } else { Arc::clone(&self.source) }
    }
}

#[async_trait]
impl Source for PreloadedSource {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        self.cache.read().await.list_frontmatters().await
    }

    async fn load_frontmatter(&self, name: &str) -> Result<Frontmatter, SourceError> {
        self.cache.read().await.load_frontmatter(name).await
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        self.contents().await.load_skill(name).await
    }

    async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
        self.contents().await.load_instructions(name).await
    }

    async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
        self.contents().await.list_resources(name, path).await
    }

    async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
        self.contents().await.load_resource(name, path).await
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        self.contents().await.load_all().await
    }

    async fn refresh(&self) -> Result<(), SourceError> {
        let _turn = self.refreshing.lock().await;
        self.source.refresh().await?;
        let skills = self.read().await?;
        *self.cache.write().await = skills;
        Ok(())
    }
}

impl fmt::Debug for PreloadedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreloadedSource").field("is_complete", &self.is_complete).finish_non_exhaustive()
    }
}
