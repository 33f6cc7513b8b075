//! Reads a skill's `SKILL.md`, and lists its other files.

use std::path::PathBuf;

use super::walk::{Child, Folder, Item, Walker};
use super::{Note, Notes, SkillFolder};
use crate::limits::{SKILL_FILE_BYTES, SKILL_FILES};

/// A file that the walk found, not yet opened.
#[derive(Debug)]
pub(crate) struct File {
    /// The path from the root.
    pub(crate) path: String,
    /// Its real path, if it is a symbolic link.
    pub(crate) link_target: Option<PathBuf>,
}

/// The text of the skill's `SKILL.md`. If that is a symbolic link, its real path is added to `linked`.
pub(crate) fn read_skill_file(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    may_leave: bool,
    notes: &mut Notes,
    linked: &mut Vec<PathBuf>,
) -> Option<String> {
    let file = &skill.skill_file;
    let text = match walker.enter(&skill.folder, file, may_leave, notes)? {
        Item::Folder(_) => Err(Note::SkillFileIsFolder),
        Item::File(link_target) => {
            linked.extend(link_target);
            match walker.tree.read(&file.path, SKILL_FILE_BYTES) {
                Ok(start) if start.size > SKILL_FILE_BYTES => Err(Note::LargeSkillFile(start.size)),
                Ok(start) => String::from_utf8(start.bytes).map_err(Note::SkillFileNotUtf8),
                Err(error) => Err(Note::Refused(error)),
            }
        }
    };
    text.map_err(|note| notes.push((file.path.clone(), note))).ok()
}

/// The skill's other files, sorted by path, or `None` if there are too many to go on.
pub(crate) fn list_files(
    walker: &Walker<'_>,
    skill: &SkillFolder,
    may_leave: bool,
    notes: &mut Notes,
) -> Option<Vec<File>> {
    let top = [&skill.skill_file].into_iter().chain(&skill.children);
    notes.push((skill.folder.path.clone(), Note::entries(top)));
    let mut listing = Listing { walker, may_leave, notes, files: Vec::new(), linked_folders: 0 };
    if let Err(excess) = listing.add(&skill.folder, &skill.children) {
        notes.push((skill.folder.path.clone(), excess));
        return None;
    }
    listing.files.sort_by(|a, b| a.path.cmp(&b.path));
    Some(listing.files)
}

struct Listing<'a> {
    walker: &'a Walker<'a>,
    may_leave: bool,
    notes: &'a mut Notes,
    files: Vec<File>,
    /// Links can multiply folders without adding a single file, so those are limited too.
    linked_folders: usize,
}

impl Listing<'_> {
    /// Adds the files at and below `children`, and stops at the first limit that they pass.
    fn add(&mut self, folder: &Folder, children: &[Child]) -> Result<(), Note> {
        for child in children {
            match self.walker.enter(folder, child, self.may_leave, self.notes) {
                // `SKILL.md` is one of the skill's files.
                Some(Item::File(_)) if self.files.len() + 1 == SKILL_FILES => return Err(Note::TooManyFiles),
                Some(Item::File(link_target)) => {
                    self.files.push(File { path: child.path.clone(), link_target });
                }
                Some(Item::Folder(inner)) => {
                    self.linked_folders += usize::from(inner.is_behind_link());
                    if self.linked_folders > SKILL_FILES {
                        return Err(Note::TooManyLinkedFolders);
                    }
                    match self.walker.children(&inner.path) {
                        Ok(children) => {
                            self.notes.push((inner.path.clone(), Note::entries(&children)));
                            self.add(&inner, &children)?;
                        }
                        Err(error) => self.notes.push((inner.path, Note::Refused(error))),
                    }
                }
                None => {}
            }
        }
        Ok(())
    }
}
