//! A folder as a source.

use std::path::PathBuf;

use async_trait::async_trait;
use skills_format::{CheckedSkill, Scope, Tree};
use tokio::task;

use super::{Frontmatter, Source, SourceError, lookup};
use crate::load::{Loader, checked};
use crate::{Resource, Skill, SkillSet};

/// A folder as a [`Source`]. Each call reads the disk afresh, on one of Tokio's blocking threads.
///
/// ```
/// # use skills_runtime::{BuildError, DirectorySource, SkillRuntime, SkillSet};
/// # async fn build() -> Result<SkillRuntime, BuildError> {
/// SkillRuntime::builder(&SkillSet::default()).build_from(DirectorySource::new("skills")).await
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct DirectorySource {
    folder: PathBuf,
    loader: Loader,
}

impl DirectorySource {
    /// The skills below `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), loader: Loader::new() }
    }

    /// Checks with the options of `loader`.
    #[must_use]
    pub fn loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }

    async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Tree, &Loader) -> Result<T, SourceError> + Send + 'static,
    ) -> Result<T, SourceError> {
        let (tree, loader) = (self.loader.tree(&self.folder), self.loader.clone());
        task::spawn_blocking(move || work(&*tree, &loader)).await.map_err(SourceError::other)?
    }

    async fn read_one<T: Send + 'static>(
        &self,
        name: &str,
        scope: Scope,
        work: impl FnOnce(&dyn Tree, CheckedSkill) -> Result<T, SourceError> + Send + 'static,
    ) -> Result<T, SourceError> {
        let name = name.to_owned();
        self.read(move |tree, loader| work(tree, lookup::check(tree, loader, &name, scope)?)).await
    }

    async fn skill(&self, name: &str, scope: Scope) -> Result<Skill, SourceError> {
        self.read_one(name, scope, |tree, skill| Ok(checked::skill(tree, skill)?)).await
    }
}

#[async_trait]
impl Source for DirectorySource {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        self.read(|tree, loader| Ok(loader.list_tree(tree)?)).await
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        self.skill(name, Scope::Whole).await
    }

    async fn load_frontmatter(&self, name: &str) -> Result<Frontmatter, SourceError> {
        self.skill(name, Scope::Documents).await.map(Frontmatter)
    }

    async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
        Ok(self.skill(name, Scope::Documents).await?.instructions().to_owned())
    }

    async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
        let skill = self.read_one(name, Scope::Whole, |_, skill| Ok(skill)).await?;
        lookup::below(name, path, paths(&skill))
    }

    async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
        let path = path.to_owned();
        self.read_one(name, Scope::Whole, move |tree, skill| {
            let position = lookup::position(&skill.fields.name, &path, paths(&skill))?;
            Ok(checked::resource(tree, &skill, &skill.resources[position])?)
        })
        .await
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        self.read(|tree, loader| Ok(loader.load_tree(tree)?.0)).await
    }
}

fn paths(skill: &CheckedSkill) -> impl Iterator<Item = &str> {
    skill.resources.iter().map(|resource| resource.path.as_str())
}
