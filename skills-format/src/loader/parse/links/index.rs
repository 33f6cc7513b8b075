//! Finds the skill that has a path. There may be thousands of links and of files, so each lookup is a binary search.

use unicode_normalization::UnicodeNormalization;

use super::Links;
use crate::loader::scan::SkillFolder;
use crate::path::{self, SKILL_FILE};

impl<'a> Links<'a> {
    /// Whether the skill has a resource with exactly this path from its folder.
    pub(crate) fn has_file(&self, resource: &str) -> bool {
        let folder = &self.skill.folder.path;
        let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
        self.files.binary_search_by(|file| file.path[start..].cmp(resource)).is_ok()
    }

    /// Whether `path` is a file or folder that this skill embeds.
    pub(crate) fn is_own(&self, path: &str) -> bool {
        let Links { skill, files, .. } = self;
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
    pub(crate) fn owner(&self, path: &str) -> Option<&'a SkillFolder> {
        let Links { skill, all, .. } = self;
        let position = |folder| all.binary_search_by(|other| other.folder.path.as_str().cmp(folder)).ok();
        let owner = &all[path.match_indices('/').find_map(|(end, _)| position(&path[..end]))?];
        // Asking for each name in its folder, not for the whole path, minds letter case and `exclude`.
        let mut steps = path::steps(path).filter(|step| step.len() > owner.folder.path.len());
        let is_embedded = !path::below(&owner.folder.path, path).is_some_and(path::is_in_evals)
            && steps.all(|step| self.is_listed(step));
        (owner.folder.path != skill.folder.path && is_embedded).then_some(owner)
    }

    fn is_listed(&self, path: &str) -> bool {
        let mut listings = self.listings.borrow_mut();
        let siblings = listings
            .entry(path::parent(path).to_owned())
            .or_insert_with_key(|folder| self.walker.children(folder).unwrap_or_default());
        siblings.binary_search_by(|child| child.path.as_str().cmp(path)).is_ok()
    }
}
