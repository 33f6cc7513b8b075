//! Finds where the paths in a skill's Markdown lead.

mod index;
mod nearest;
pub(crate) mod target;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

pub(crate) use self::nearest::Nearest;
use super::markdown::{self, Located, Markdown};
use crate::loader::scan::{Child, File, SkillFolder, Walker};
use crate::path;

/// A skill's instructions, and all that they can refer to.
pub(crate) struct Links<'a> {
    pub(crate) walker: &'a Walker<'a>,
    pub(crate) skill: &'a SkillFolder,
    pub(crate) files: &'a [File],
    pub(crate) body: &'a Markdown<'a>,
    all: &'a [SkillFolder],
    unreached: OnceCell<Vec<(&'a Located, Reach<'a>)>>,
    /// The skill's own paths, with their accents composed.
    composed: OnceCell<HashSet<String>>,
    /// The folders of other skills that have been listed.
    listings: RefCell<HashMap<String, Vec<Child>>>,
}

/// What a link leads to.
#[derive(Clone, Copy)]
pub(crate) enum Reach<'a> {
    /// A file of the skill, or something that is not a relative file.
    Fine,
    OtherSkill(&'a SkillFolder),
    Nothing,
}

impl<'a> Links<'a> {
    /// For `skill`, which is one of `all` and has `files`.
    pub(crate) fn new(
        walker: &'a Walker<'a>,
        skill: &'a SkillFolder,
        all: &'a [SkillFolder],
        files: &'a [File],
        body: &'a Markdown<'a>,
    ) -> Self {
        let (unreached, composed, listings) = Default::default();
        Self { walker, skill, files, body, all, unreached, composed, listings }
    }

    /// The links in the instructions to a file that is not the skill's.
    pub(crate) fn unreached(&self) -> &[(&'a Located, Reach<'a>)] {
        self.unreached.get_or_init(|| {
            let is_fine = |target: &str| matches!(self.reach("", target), Reach::Fine);
            if markdown::all_lookalikes(self.body.text(), is_fine) {
                return Vec::new();
            }
            let links = self.body.links().iter().map(|link| (link, self.reach("", &link.text)));
            links.filter(|(_, reach)| !matches!(reach, Reach::Fine)).collect()
        })
    }

    /// Follows a link to `target` from the skill's subfolder `from`.
    pub(crate) fn reach(&self, from: &str, target: &str) -> Reach<'a> {
        // Most links are written as the plain path, which is far quicker to look up than to resolve.
        if from.is_empty() && self.has_file(target) {
            return Reach::Fine;
        }
        let Some(file) = target::relative_file(target) else { return Reach::Fine };
        // A file may really be called `100%25.md` or `c#.md`.
        let paths = [file.as_ref(), target].map(|written| self.resolve(&path::join(from, written)));
        let is_shared =
            |written| path::shared(&path::join(from, written)).is_some_and(|file| self.has_file(&file));
        if paths.iter().flatten().any(|path| self.is_own(path)) || is_shared(&file) {
            return Reach::Fine;
        }
        paths.iter().flatten().find_map(|path| self.owner(path)).map_or(Reach::Nothing, Reach::OtherSkill)
    }

    /// The path from the root that a link to `target` means.
    pub(crate) fn tree_path(&self, target: &str) -> Option<String> {
        self.resolve(&target::relative_file(target)?)
    }

    /// The path from the skill's folder that a link to `target` means, unless it leaves that folder.
    pub(crate) fn own_path(&self, target: &str) -> Option<String> {
        path::below(&self.skill.folder.path, &self.tree_path(target)?).map(str::to_owned)
    }

    /// The path from the root that `written` leads to from the skill's folder.
    pub(crate) fn resolve(&self, written: &str) -> Option<String> {
        if self.skill.folder.path.is_empty() {
            // The root is the skill, and `../its-name/` leads back into it.
            let path = path::resolve(&self.skill.name, written)?;
            return path::below(&self.skill.name, &path).map(str::to_owned);
        }
        path::resolve(&self.skill.folder.path, written)
    }
}
