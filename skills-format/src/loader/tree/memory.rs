//! A tree held in memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::{Entry, FileStart, Kind, Target, Tree};
use crate::limits::TREE_DEPTH;
use crate::path;

/// Files that are already in memory, such as a download.
#[derive(Debug, Clone)]
pub struct MemoryTree<'a> {
    label: String,
    folders: HashMap<String, HashMap<String, Kind>>,
    files: HashMap<String, (Cow<'a, [u8]>, bool)>,
}

/// Why a tree cannot have a file at some path.
#[derive(Clone, Copy)]
pub(crate) enum PathFlaw {
    TooDeep,
    NotPlain,
    /// The path is taken, or leads through a file.
    Clash,
}

impl<'a> MemoryTree<'a> {
    /// An empty tree. The last name in `label` is the name of the root folder.
    pub fn new(label: impl Into<String>) -> Self {
        let folders = HashMap::from([(String::new(), HashMap::new())]);
        Self { label: label.into(), folders, files: HashMap::new() }
    }

    /// Why `file` cannot be added, if it cannot. `is_plain` says whether its path is a plain one below the root.
    pub(crate) fn flaw_of(&self, file: &str, is_plain: bool) -> Option<PathFlaw> {
        let is_below_file = || path::steps(file).any(|step| self.files.contains_key(step));
        if file.matches('/').count() > TREE_DEPTH {
            Some(PathFlaw::TooDeep)
        } else if !is_plain {
            Some(PathFlaw::NotPlain)
        } else {
            (self.follow(file).is_ok() || is_below_file()).then_some(PathFlaw::Clash)
        }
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
