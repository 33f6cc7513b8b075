//! Skills in an [`include_dir::Dir`].

use async_trait::async_trait;
use include_dir::{Dir, DirEntry};
use skills_format::Scope;

use super::loader::memory_tree;
use super::source::lookup;
use super::{Diagnostic, Frontmatter, LoadError, Loader, Source, SourceError, checked};
use crate::model::shared::Shared;
use crate::{Resource, Skill, SkillSet};

impl Loader {
    /// [`load_files`](Self::load_files) for the files of `dir`.
    ///
    /// `include_dir!` keeps no modes, so a file is executable only if it starts with `#!`.
    ///
    /// # Errors
    /// If there is no skill, or any has an error.
    pub fn load_included(
        &self,
        folder: &str,
        dir: &Dir<'static>,
    ) -> Result<(SkillSet, Vec<Diagnostic>), LoadError> {
        self.load_files(folder, &files(dir))
    }
}

/// Checked with no options. For others, use [`Loader::load_included`], whose set is a source too.
#[async_trait]
impl Source for Dir<'static> {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        let files = files(self);
        let tree = memory_tree("", &files)?;
        Ok(Loader::new().for_tree(&tree).list_tree(&tree)?)
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let files = files(self);
        let tree = memory_tree("", &files)?;
        let found = lookup::check(&tree, &Loader::new().for_tree(&tree), name, Scope::Whole)?;
        Ok(checked::skill(&tree, found)?)
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        Ok(Loader::new().load_included("", self)?.0)
    }
}

fn files(root: &Dir<'static>) -> Vec<Resource> {
    let (mut files, mut entries) = (Vec::new(), Vec::from_iter(root.entries()));
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(dir) => entries.extend(dir.entries()),
            DirEntry::File(file) => {
                // The paths in a subfolder of a `Dir` still start at the outer one.
                let path = file.path().strip_prefix(root.path()).unwrap_or(file.path());
                let path = Shared::new(path.to_string_lossy());
                files.push(Resource { path, bytes: Shared::Static(file.contents()), is_executable: false });
            }
        }
    }
    files
}
