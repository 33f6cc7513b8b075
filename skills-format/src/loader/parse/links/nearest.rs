//! Finds the file that was meant by a path which the skill does not have.

use super::Links;
use crate::{path, suggest};

/// Comparing paths for typos is slow, and in a skill with more files a match means little.
const COMPARED_PATHS: usize = 200;

/// Why a skill has no file at some path.
pub(crate) enum Nearest<'a> {
    /// The file is at this path, in another letter case or another folder.
    Same(&'a str),
    /// The file is there, but is excluded or left out by name.
    LeftOut,
    /// The file is there, but among the skill's tests.
    InEvals,
    /// This path is a typo away.
    Similar(&'a str),
    /// No file is like it. Holds the least unlike, if the skill has any.
    Nothing(Option<&'a str>),
}

impl Links<'_> {
    /// The surest explanation for `missing`, which is a path from the skill's folder.
    pub(crate) fn nearest(&self, missing: &str) -> Nearest<'_> {
        let folder = &self.skill.folder.path;
        let paths = || self.files.iter().filter_map(|file| path::below(folder, &file.path));
        let has_its_name = |path: &&str| path::file_name(path).eq_ignore_ascii_case(path::file_name(missing));
        if let Some(real) = paths().find(|path| path.eq_ignore_ascii_case(missing)) {
            Nearest::Same(real)
        } else if self.walker.tree.follow(&path::join(folder, missing)).is_ok() {
            if path::is_in_evals(missing) { Nearest::InEvals } else { Nearest::LeftOut }
        } else if let Some(moved) = paths().find(has_its_name) {
            Nearest::Same(moved)
        } else if let Some(similar) = suggest::likely(missing, paths().take(COMPARED_PATHS)) {
            Nearest::Similar(similar)
        } else {
            Nearest::Nothing(suggest::nearest(missing, paths().take(COMPARED_PATHS), 1).pop())
        }
    }
}
