//! Finds the skill folders of a tree.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::walk::{Child, Folder, Item, Walker, entries};
use super::{Note, Notes};
use crate::loader::tree::Kind;
use crate::path::{self, SKILL_FILE};

/// The folders of a tree, down to its skills.
#[derive(Debug, Default)]
pub(crate) struct Discovery {
    /// The included skills, sorted by path.
    pub(crate) skills: Vec<SkillFolder>,
    /// The folders above and between skills.
    pub(crate) others: Vec<PlainFolder>,
    /// The paths that `include` or `exclude` kept the search from.
    pub(crate) left_out: Vec<String>,
    /// The `include` globs that match no skill.
    pub(crate) unmatched_includes: Vec<String>,
    /// What was met above and between skills.
    pub(crate) notes: Notes,
    /// The folders that directly hold a skill, included or not.
    skill_parents: HashSet<String>,
}

impl Discovery {
    pub(crate) fn has_skill(&self, folder: &str) -> bool {
        self.skills.binary_search_by(|skill| skill.folder.path.as_str().cmp(folder)).is_ok()
    }

    pub(crate) fn is_beside_skills(&self, path: &str) -> bool {
        self.skill_parents.contains(path::parent(path))
    }
}

/// A folder that has no `SKILL.md`.
#[derive(Debug)]
pub(crate) struct PlainFolder {
    pub(crate) folder: Folder,
    pub(crate) children: Vec<Child>,
    pub(crate) content: Content,
}

/// What a folder holds at any depth. If it has both files and skills, that counts as skills.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    Nothing,
    Files,
    Skills,
}

/// A folder that has a `SKILL.md`.
#[derive(Debug, Hash)]
pub(crate) struct SkillFolder {
    pub(crate) folder: Folder,
    /// The folder's own name. The root has one too, although its path is empty.
    pub(crate) name: String,
    pub(crate) skill_file: Child,
    /// The folder's other entries.
    pub(crate) children: Vec<Child>,
}

/// Searches the walker's tree. `may_leave` says whether a link of some name is followed out of the tree.
pub(crate) fn discover(walker: &Walker<'_>, may_leave: &dyn Fn(&str) -> bool) -> Discovery {
    let mut search = Search { walker, may_leave, found: Discovery::default(), followed: HashSet::new() };
    search.visit(walker.root.clone());
    let found = search.found;
    let paths: Vec<&str> = found.skills.iter().map(SkillFolder::matched_path).collect();
    let unmatched_includes = walker.filter.unmatched_includes(&paths);
    Discovery { skills: each_once(found.skills), unmatched_includes, ..found }
}

impl SkillFolder {
    /// What `include` is matched against. A root that is itself the skill goes by its name.
    fn matched_path(&self) -> &str {
        if self.folder.path.is_empty() { &self.name } else { &self.folder.path }
    }
}

struct Search<'a> {
    walker: &'a Walker<'a>,
    may_leave: &'a dyn Fn(&str) -> bool,
    found: Discovery,
    /// Each link is followed once, or a chain of links to links could double the work at every step.
    followed: HashSet<PathBuf>,
}

impl Search<'_> {
    /// Searches `folder`, and says what it holds.
    fn visit(&mut self, folder: Folder) -> Content {
        let mut children = match entries(self.walker.tree, &folder.path) {
            Ok(children) => children,
            Err(error) => {
                self.found.notes.push((folder.path, Note::Refused(error)));
                return Content::Files;
            }
        };
        let skill_file = position_of_skill_file(&children).map(|index| children.remove(index));
        let filter = self.walker.filter;
        let excluded: Vec<Child> = children.extract_if(.., |child| filter.excludes(&child.path)).collect();
        if let Some(skill_file) = skill_file {
            self.add(SkillFolder {
                name: self.name_of(&folder),
                folder: folder.into_skill(),
                skill_file,
                children,
            });
            return Content::Skills;
        }

        let mut content = if excluded.is_empty() { Content::Nothing } else { Content::Files };
        self.found.left_out.extend(excluded.into_iter().map(|child| child.path));
        let mut with_skills = Vec::new();
        for child in &children {
            let held = self.visit_child(&folder, child).unwrap_or(Content::Files);
            with_skills.extend((held == Content::Skills).then_some(child));
            content = content.max(held);
        }
        self.found.notes.push((folder.path.clone(), Note::entries(with_skills)));
        self.found.others.push(PlainFolder { folder, children, content });
        content
    }

    fn add(&mut self, skill: SkillFolder) {
        let filter = self.walker.filter;
        self.found.skill_parents.insert(path::parent(&skill.folder.path).to_owned());
        if filter.includes(skill.matched_path()) && !filter.excludes(&skill.skill_file.path) {
            self.found.skills.push(skill);
        } else {
            self.found.left_out.push(skill.folder.path);
        }
    }

    /// Searches `child`, if it is a folder that may be entered.
    fn visit_child(&mut self, parent: &Folder, child: &Child) -> Option<Content> {
        if !self.is_worth_entering(parent, child) {
            return None;
        }
        match self.walker.enter(parent, child, (self.may_leave)(child.name()), &mut self.found.notes)? {
            Item::Folder(inner) => Some(self.visit(inner)),
            Item::File(_) => None,
        }
    }

    /// Files between skills are never embedded, so only what may be a folder matters.
    fn is_worth_entering(&mut self, parent: &Folder, child: &Child) -> bool {
        match child.kind {
            Kind::File | Kind::Special => false,
            _ if !self.walker.filter.may_include(&child.path) => {
                self.found.left_out.push(child.path.clone());
                false
            }
            Kind::Folder => true,
            Kind::Link => {
                self.walker.tree.follow(&child.path).map_or(true, |target| target.kind == Kind::Folder)
                    && self.followed.insert(parent.real.join(child.name()))
            }
        }
    }

    fn name_of(&self, folder: &Folder) -> String {
        match path::file_name(&path::join(self.walker.tree.label(), &folder.path)) {
            "" | "." | ".." => folder.real.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            name => name.to_owned(),
        }
    }
}

/// A category may be called `skill.md`, but a folder with the exact name is a mistake to report.
fn position_of_skill_file(children: &[Child]) -> Option<usize> {
    let in_other_case =
        |child: &Child| child.kind != Kind::Folder && child.name().eq_ignore_ascii_case(SKILL_FILE);
    children
        .iter()
        .position(|child| child.name() == SKILL_FILE)
        .or_else(|| children.iter().position(in_other_case))
}

/// Keeps one of the paths to each skill: the one without links, since a link may have another name.
fn each_once(skills: Vec<SkillFolder>) -> Vec<SkillFolder> {
    let mut kept: Vec<SkillFolder> = Vec::with_capacity(skills.len());
    let mut index_of: HashMap<PathBuf, usize> = HashMap::new();
    for skill in skills {
        let index = *index_of.entry(skill.folder.real.clone()).or_insert(kept.len());
        if index == kept.len() {
            kept.push(skill);
        } else if !skill.folder.is_behind_link() {
            kept[index] = skill;
        }
    }
    kept.sort_by(|a, b| a.folder.path.cmp(&b.folder.path));
    kept
}
