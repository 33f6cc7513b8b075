//! Operations outside a check that fail with a diagnostic. Only the run-time loader shows these to a user.

use super::Diagnostic;
use crate::loader::options::{FrontEnd, Level};
use crate::loader::parse::{CheckedResource, CheckedSkill};
use crate::loader::rules::{Fact, Finding};
use crate::loader::tree::{MemoryTree, Tree};
use crate::path;

impl CheckedSkill {
    /// The content of one of its resources, from the tree that was checked.
    ///
    /// # Errors
    /// If the file cannot be read, or no longer has the size that was checked.
    pub fn read(&self, tree: &dyn Tree, resource: &CheckedResource) -> Result<Vec<u8>, Diagnostic> {
        self.content(tree, resource).map_err(|note| {
            let file = path::join(&self.folder, &resource.path);
            error(Fact::Scan(&file, &note).check_in(&file), Some(&self.fields.name), tree.label())
        })
    }
}

impl<'a> MemoryTree<'a> {
    /// The tree of `files`, each a path, its content and whether it has the mode bit.
    ///
    /// # Errors
    /// If a path is not plain, or clashes with another. No disk could hold such files, but an archive can.
    pub fn of(
        label: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8], bool)>,
    ) -> Result<Self, Diagnostic> {
        Self::of_paths(label, files, path::is_plain)
    }

    /// [`of`](Self::of) for files that were read from a disk. There a backslash is part of a name, as it is for
    /// the macro, while in an archive it may be a separator.
    ///
    /// # Errors
    /// If a path is not plain, or clashes with another.
    pub fn of_disk(
        label: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8], bool)>,
    ) -> Result<Self, Diagnostic> {
        Self::of_paths(label, files, |file| path::is_plain(&file.replace('\\', "_")))
    }

    fn of_paths(
        label: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8], bool)>,
        is_plain: fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let mut tree = Self::new(label);
        for (file, bytes, has_mode_bit) in files {
            if let Some(flaw) = tree.flaw_of(file, is_plain(file)) {
                return Err(error(Fact::ImpossiblePath(file, flaw).check(), None, label));
            }
            tree.insert(file, bytes, has_mode_bit);
        }
        Ok(tree)
    }
}

/// The first of `findings`, as an error about the skill of this `name`.
fn error(findings: Vec<Finding>, name: Option<&str>, root: &str) -> Diagnostic {
    let finding = findings.into_iter().next().expect("a rule reports every file that cannot be had");
    Diagnostic::new(
        Finding { name: name.map(str::to_owned), ..finding },
        Level::Forbid,
        root,
        FrontEnd::Loader,
    )
}
