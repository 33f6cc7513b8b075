//! Skills in an [`include_dir::Dir`].

use async_trait::async_trait;
use include_dir::{Dir, DirEntry};
use skills_format::{MemoryTree, Scope};

use super::source::lookup;
use super::{Diagnostic, Frontmatter, LoadError, Loader, Source, SourceError, checked};
use crate::{Skill, SkillSet};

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
        let tree = tree(folder, dir)?;
        self.for_tree(&tree).load_tree(&tree)
    }
}

/// Checked with no options. For others, use [`Loader::load_included`], whose set is a source too.
#[async_trait]
impl Source for Dir<'static> {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        let tree = tree("", self)?;
        Ok(Loader::new().for_tree(&tree).list_tree(&tree)?)
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let tree = tree("", self)?;
        let found = lookup::check(&tree, &Loader::new().for_tree(&tree), name, Scope::Whole)?;
        Ok(checked::skill(&tree, found)?)
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        Ok(Loader::new().load_included("", self)?.0)
    }
}

fn tree(label: &str, root: &Dir<'static>) -> Result<MemoryTree<'static>, LoadError> {
    let (mut files, mut empty_folders) = (Vec::new(), Vec::new());
    let mut entries = Vec::from_iter(root.entries());
    while let Some(entry) = entries.pop() {
        // The paths in a subfolder of a `Dir` still start at the outer one. All were made from a `str`.
        let path =
            entry.path().strip_prefix(root.path()).unwrap_or(entry.path()).to_str().unwrap_or_default();
        match entry {
            DirEntry::Dir(dir) if dir.entries().is_empty() => empty_folders.push(path),
            DirEntry::Dir(dir) => entries.extend(dir.entries()),
            DirEntry::File(file) => files.push((path, file.contents(), false)),
        }
    }
    let mut tree = MemoryTree::of_disk(label, files).map_err(|diagnostic| LoadError(vec![diagnostic]))?;
    for folder in empty_folders {
        tree.insert_empty_folder(folder);
    }
    Ok(tree)
}
