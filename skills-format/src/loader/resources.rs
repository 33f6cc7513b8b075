//! Lists and checks the files of a skill other than its `SKILL.md`.

use std::path::PathBuf;

use super::collector::Collector;
use super::discover::SkillFolder;
use super::finding::Finding;
use super::rules::{self, Subject, non_portable_path, too_large, unreadable};
use super::tree::{FileStart, Tree};
use super::walk::{Child, Folder, Item, Walker};
use crate::limits::{FILE_BYTES, SKILL_FILES, TREE_BYTES};
use crate::path;

/// What is read of each file at first. Most text files end before this.
const START_BYTES: u64 = 32 << 10;

/// Enough for a `#!` line or another mark of a file's kind.
const HEAD_BYTES: usize = 256;

/// A file of a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedResource {
    /// The path from the skill's folder.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// Whether it has the mode bit or starts with `#!`.
    pub is_executable: bool,
}

/// A file that the walk found, not yet opened.
#[derive(Debug)]
pub(crate) struct File {
    /// The path from the root.
    pub(crate) path: String,
    /// Its real path, if it is a symbolic link.
    pub(crate) link_target: Option<PathBuf>,
}

/// A file of a skill, as the rules see it.
pub(crate) struct Resource<'a> {
    /// The path from the skill's folder.
    pub(crate) path: &'a str,
    pub(crate) name: &'a str,
    /// The name of the file that it links to.
    target_name: Option<&'a str>,
    /// All of a text file, and the start of any other.
    pub(crate) bytes: &'a [u8],
}

impl Resource<'_> {
    /// Its own name and its target's, since a link can disguise a file.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [self.name].into_iter().chain(self.target_name)
    }

    /// Its first bytes.
    pub(crate) fn head(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(HEAD_BYTES)]
    }
}

/// The skill's files, sorted by path, or `None` if there are too many to go on.
pub(crate) fn list(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    collector: &mut Collector<'_>,
) -> Option<Vec<File>> {
    let top = [&skill.skill_file].into_iter().chain(&skill.children);
    collector.extend(&skill.folder.path, non_portable_path::check(top));
    let mut listing = Listing { walker, collector, files: Vec::new(), linked_folders: 0 };
    if let Err(what) = listing.add(&skill.folder, &skill.children) {
        collector.add(&skill.folder.path, too_large::skill(what));
        return None;
    }
    listing.files.sort_by(|a, b| a.path.cmp(&b.path));
    Some(listing.files)
}

struct Listing<'a, 'r> {
    walker: &'a Walker<'a>,
    collector: &'a mut Collector<'r>,
    files: Vec<File>,
    /// Links can multiply folders without adding a single file, so those are limited too.
    linked_folders: usize,
}

impl Listing<'_, '_> {
    /// Fails with the name of what there is too much of.
    fn add(&mut self, folder: &Folder, children: &[Child]) -> Result<(), &'static str> {
        for child in children {
            match self.walker.enter(folder, child, self.collector) {
                // `SKILL.md` is one of the skill's files.
                Some(Item::File(_)) if self.files.len() + 1 == SKILL_FILES => return Err("files"),
                Some(Item::File(link_target)) => {
                    self.files.push(File { path: child.path.clone(), link_target });
                }
                Some(Item::Folder(inner)) => {
                    self.linked_folders += usize::from(inner.is_behind_link());
                    if self.linked_folders > SKILL_FILES {
                        return Err("folders behind symbolic links");
                    }
                    match self.walker.children(&inner.path) {
                        Ok(children) => {
                            self.collector.extend(&inner.path, non_portable_path::check(children.iter()));
                            self.add(&inner, &children)?;
                        }
                        Err(error) => self.collector.add(&inner.path, unreadable::refused(&error)),
                    }
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// Checks the `files` of the skill in `folder`. It stops once they alone make the tree too large.
pub(crate) fn check_all(
    walker: &Walker<'_>,
    folder: &str,
    files: &[File],
    collector: &mut Collector<'_>,
) -> Vec<CheckedResource> {
    let (mut resources, mut bytes) = (Vec::new(), 0);
    for resource in files.iter().filter_map(|file| check(walker, folder, file, collector)) {
        bytes += resource.size;
        resources.push(resource);
        if bytes > TREE_BYTES {
            break;
        }
    }
    resources
}

/// Opens a file of the skill in `folder` and applies the rules on resources.
fn check(
    walker: &Walker<'_>,
    folder: &str,
    file: &File,
    collector: &mut Collector<'_>,
) -> Option<CheckedResource> {
    let start = read(walker.tree, &file.path).map_err(|finding| collector.add(&file.path, finding)).ok()?;
    let path = path::below(folder, &file.path)?;
    let resource = Resource {
        path,
        name: path::file_name(path),
        target_name: file.link_target.as_ref().and_then(|real| real.file_name()?.to_str()),
        bytes: &start.bytes,
    };
    collector.extend(&file.path, rules::apply(Subject::Resource(&resource), collector));
    if let Ok(text) = str::from_utf8(&start.bytes) {
        collector.extend(&file.path, rules::apply(Subject::Text(text), collector));
    }

    let is_executable = start.has_mode_bit || path::has_shebang(&start.bytes);
    Some(CheckedResource { path: path.to_owned(), size: start.size, is_executable })
}

/// All of a file that starts as text, and the start of any other.
fn read(tree: &dyn Tree, file: &str) -> Result<FileStart, Finding> {
    let read = |limit| tree.read(file, limit).map_err(|error| unreadable::refused(&error));
    let start = read(START_BYTES)?;
    if start.size > FILE_BYTES {
        return Err(too_large::resource(start.size));
    }
    if start.size > START_BYTES && starts_as_text(&start.bytes) { read(start.size) } else { Ok(start) }
}

/// A NUL does not rule text out, or one would hide the rest of a script from the rules.
fn starts_as_text(start: &[u8]) -> bool {
    // An error without a length is a character that the limit cut in two.
    str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none())
}
