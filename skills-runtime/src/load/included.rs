//! Skills in an [`include_dir::Dir`].

use async_trait::async_trait;
use include_dir::{Dir, DirEntry};
use skills_format::{MemoryTree, Scope, Tree};
use tokio::task;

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

/// Each call checks the files on one of Tokio's blocking threads, with no options. To set options, use
/// [`Loader::load_included`], whose set is a source too.
#[async_trait]
impl Source for Dir<'static> {
    async fn list_frontmatters(&self) -> Result<Vec<Frontmatter>, SourceError> {
        read(self, |tree, loader| Ok(loader.list_tree(tree)?)).await
    }

    async fn load_skill(&self, name: &str) -> Result<Skill, SourceError> {
        let name = name.to_owned();
        read(self, move |tree, loader| {
            Ok(checked::skill(tree, lookup::check(tree, loader, &name, Scope::Whole)?)?)
        })
        .await
    }

    async fn load_all(&self) -> Result<SkillSet, SourceError> {
        read(self, |tree, loader| Ok(loader.load_tree(tree)?.0)).await
    }
}

/// The files are in memory, but checking a large tree takes long enough to hold up the executor's other tasks.
async fn read<T: Send + 'static>(
    dir: &Dir<'static>,
    work: impl FnOnce(&dyn Tree, &Loader) -> Result<T, SourceError> + Send + 'static,
) -> Result<T, SourceError> {
    let dir = dir.clone();
    let reading = task::spawn_blocking(move || {
        let tree = tree("", &dir)?;
        work(&tree, &Loader::new().for_tree(&tree))
    });
    reading.await.map_err(SourceError::other)?
}

fn tree(label: &str, root: &Dir<'static>) -> Result<MemoryTree<'static>, LoadError> {
    let (mut files, mut empty_folders) = (Vec::new(), Vec::new());
    let mut entries = Vec::from_iter(root.entries());
    while let Some(entry) = entries.pop() {
        // If `root` is a subfolder of what `include_dir!` embedded, its paths still start at that outer folder.
        // Every path was made from a `str`, so it is UTF-8.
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
