//! A tree held in memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::{Entry, FileStart, Kind, Target, Tree};
use crate::limits::TREE_DEPTH;
use crate::loader::diagnostic::Diagnostic;
use crate::loader::rules::{too_large, unreadable};
use crate::path;

/// Files that are already in memory, such as a download.
#[derive(Debug, Clone)]
pub struct MemoryTree<'a> {
    label: String,
    folders: HashMap<String, HashMap<String, Kind>>,
    files: HashMap<String, (Cow<'a, [u8]>, bool)>,
}

impl<'a> MemoryTree<'a> {
    /// An empty tree. The last name in `label` is the name of the root folder.
    pub fn new(label: impl Into<String>) -> Self {
        let folders = HashMap::from([(String::new(), HashMap::new())]);
        Self { label: label.into(), folders, files: HashMap::new() }
    }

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
    /// As for that.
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
            let is_below_file =
                || file.match_indices('/').any(|(end, _)| tree.files.contains_key(&file[..end]));
            let finding = if file.matches('/').count() > TREE_DEPTH {
                too_large::deep_path(file)
            } else if !is_plain(file) {
                unreadable::impossible_path(file, "is not a plain path below the root")
            } else if tree.follow(file).is_ok() || is_below_file() {
                unreadable::impossible_path(file, "clashes with another file")
            } else {
                tree.insert(file, bytes, has_mode_bit);
                continue;
            };
            return Err(Diagnostic::of_loader(finding, label));
        }
        Ok(tree)
    }

    /// Adds a file, and the folders that lead to it.
    pub fn insert(&mut self, file: &str, bytes: impl Into<Cow<'a, [u8]>>, has_mode_bit: bool) {
        self.files.insert(file.to_owned(), (bytes.into(), has_mode_bit));
        self.list_in_parents(file, Kind::File);
    }

    /// Adds a folder that holds nothing, and the folders that lead to it.
    pub fn insert_empty_folder(&mut self, folder: &str) {
        self.folders.entry(folder.to_owned()).or_default();
        self.list_in_parents(folder, Kind::Folder);
    }

    fn list_in_parents(&mut self, mut child: &str, mut kind: Kind) {
        while !child.is_empty() {
            let parent = path::parent(child);
            self.folders
                .entry(parent.to_owned())
                .or_default()
                .insert(path::file_name(child).to_owned(), kind);
            (child, kind) = (parent, Kind::Folder);
        }
    }
}

impl Tree for MemoryTree<'_> {
    fn label(&self) -> &str {
        &self.label
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entries = self.folders.get(folder).ok_or(io::ErrorKind::NotFound)?;
        Ok(entries.iter().map(|(name, &kind)| Entry { name: name.into(), kind }).collect())
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        let (bytes, has_mode_bit) = self.files.get(file).ok_or(io::ErrorKind::NotFound)?;
        let wanted = bytes.len().min(usize::try_from(limit).unwrap_or(usize::MAX));
        Ok(FileStart {
            bytes: bytes[..wanted].to_vec(),
            size: bytes.len() as u64,
            has_mode_bit: *has_mode_bit,
        })
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        let kind = if self.folders.contains_key(path) {
            Kind::Folder
        } else {
            self.files.get(path).map(|_| Kind::File).ok_or(io::ErrorKind::NotFound)?
        };
        Ok(Target { real: Path::new(&self.label).join(path), kind })
    }
}
