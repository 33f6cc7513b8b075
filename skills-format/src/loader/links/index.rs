//! Finds whose file a path is. A skill may have many thousands of both links and files, so nothing here scans.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::Links;
use crate::loader::discover::SkillFolder;
use crate::loader::walk::Child;
use crate::path::{self, SKILL_FILE};

pub(super) struct Index<'a> {
    links: &'a Links<'a>,
    /// The skill's own paths, with their accents composed.
    composed: OnceCell<HashSet<String>>,
    /// The folders of other skills that have been listed.
    listings: RefCell<HashMap<String, Vec<Child>>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(links: &'a Links<'a>) -> Self {
        Self { links, composed: OnceCell::new(), listings: RefCell::default() }
    }

    /// Whether `path` is a file or folder that this skill embeds.
    pub(super) fn is_own(&self, path: &str) -> bool {
        let Links { skill, files, .. } = self.links;
        let first_from = |path: &str| files.get(files.partition_point(|file| file.path.as_str() < path));
        let composed =
            || self.composed.get_or_init(|| files.iter().map(|f| f.path.nfc().collect()).collect());
        first_from(path).is_some_and(|file| file.path == path)
            || path == skill.skill_file.path
            || path::below(&skill.folder.path, path) == Some(SKILL_FILE)
            || first_from(&format!("{path}/")).is_some_and(|file| path::below(path, &file.path).is_some())
            || (!path.is_ascii() && composed().contains(&path.nfc().collect::<String>()))
    }

    /// The other skill that embeds `path`.
    pub(super) fn owner(&self, path: &str) -> Option<&'a SkillFolder> {
        let Links { skill, all, .. } = self.links;
        let position = |folder| all.binary_search_by(|other| other.folder.path.as_str().cmp(folder)).ok();
        let owner = &all[path.match_indices('/').find_map(|(end, _)| position(&path[..end]))?];
        // Asking for each name in its folder, not for the whole path, minds letter case and `exclude`.
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let mut steps = ends.filter(|&end| end > owner.folder.path.len()).map(|end| &path[..end]);
        (owner.folder.path != skill.folder.path && steps.all(|step| self.is_listed(step))).then_some(owner)
    }

    fn is_listed(&self, path: &str) -> bool {
        let mut listings = self.listings.borrow_mut();
        let siblings = listings
            .entry(path::parent(path).to_owned())
            .or_insert_with_key(|folder| self.links.walker.children(folder).unwrap_or_default());
        siblings.binary_search_by(|child| child.path.as_str().cmp(path)).is_ok()
    }
}
