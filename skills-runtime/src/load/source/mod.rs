//! Libraries of skills that are read piece by piece.

mod directory;
mod error;
mod frontmatter;
pub(super) mod lookup;
mod merged;
mod preloaded;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::directory::DirectorySource;
pub use self::error::SourceError;
pub use self::frontmatter::Frontmatter;
pub use self::merged::MergedSource;
pub use self::preloaded::PreloadedSource;
use crate::{Resource, Skill, SkillSet};

/// A library of skills that is read piece by piece: a folder, a set, a database, a registry.
///
/// Implement it with [`#[async_trait]`](macro@crate::async_trait). Two methods are required, and the others are
/// worth overriding where a piece costs less than the whole. To give a download the macro's checks, pass its files
/// to [`Loader::load_files`](crate::Loader::load_files).
///
/// Each method fails with [`SourceError::UnknownSkill`] for a name that the library does not have.
#[async_trait]
pub trait Source: Send + Sync {
    /// The frontmatter of every skill. A listing that fails is an error, never an empty list.
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError>;

    /// A whole skill.
    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError>;

    /// One skill's frontmatter.
    async fn load_frontmatter(&self, name: &str) -> Result<Frontmatter, SourceError> {
        let found = self.list_frontmatters().await?.into_iter().find(|listed| listed.name() == name);
        found.ok_or_else(|| SourceError::unknown_skill(name))
    }

    /// One skill's instructions.
    async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
        Ok(self.load_skill(name).await?.instructions().to_owned())
    }

    /// The sorted paths of a skill's resources at or below `path`. `""` and `"."` stand for all.
    async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
        lookup::below(name, path, self.load_skill(name).await?.resources().map(Resource::path))
    }

    /// One of a skill's resources.
    async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
        let skill = self.load_skill(name).await?;
        let position = lookup::position(name, path, skill.resources().map(Resource::path))?;
        Ok(skill.resources[position].clone())
    }

    /// The whole library.
    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        let mut skills = Vec::new();
        for listed in self.list_frontmatters().await? {
            skills.push(self.load_skill(listed.name()).await?);
        }
        Ok(SkillSet::new(skills)?)
    }

    /// Renews whatever the source has cached. If that fails, it keeps what it had.
    async fn refresh(&self) -> Result<(), SourceError> {
        Ok(())
    }
}

#[async_trait]
impl Source for SkillSet {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        Ok(self.iter().map(Frontmatter::from).collect())
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        self.find(name).cloned().ok_or_else(|| SourceError::unknown_skill(name))
    }

    async fn load_frontmatter(&self, name: &str) -> Result<Frontmatter, SourceError> {
        Ok(Frontmatter::from(&self.load_skill(name).await?))
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        Ok(self.clone())
    }
}

macro_rules! forward {
    ($($pointer:ident)*) => {$(
        #[async_trait]
        impl<S: Source + ?Sized> Source for $pointer<S> {
            async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
                S::list_frontmatters(self).await
            }
            async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
                S::load_skill(self, name).await
            }
            async fn load_frontmatter(&self, name: &str) -> Result<Frontmatter, SourceError> {
                S::load_frontmatter(self, name).await
            }
            async fn load_instructions(&self, name: &str) -> Result<String, SourceError> {
                S::load_instructions(self, name).await
            }
            async fn list_resources(&self, name: &str, path: &str) -> Result<Vec<String>, SourceError> {
                S::list_resources(self, name, path).await
            }
            async fn load_resource(&self, name: &str, path: &str) -> Result<Resource, SourceError> {
                S::load_resource(self, name, path).await
            }
            async fn load_all(&self) -> Result<SkillSet, SourceError> {
                S::load_all(self).await
            }
            async fn refresh(&self) -> Result<(), SourceError> {
                S::refresh(self).await
            }
        }
    )*};
}

forward!(Arc Box);
