//! Finds the skill folders of a tree.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::collector::Collector;
use super::finding::{Finding, code};
use super::rule::Rule;
use super::tree::Kind;
use super::walk::{Child, Folder, Item, Walker, unreadable};
use crate::path::{self, SKILL_FILE};

/// A folder that has a `SKILL.md`.
#[derive(Debug)]
pub(crate) struct SkillFolder {
    pub(crate) folder: Folder,
    /// The folder's own name, which the root's path does not hold.
    pub(crate) name: String,
    pub(crate) skill_file: Child,
    /// The folder's other entries.
    pub(crate) children: Vec<Child>,
}

/// The included skills of the tree, sorted by path.
pub(crate) fn discover(
    walker: &Walker<'_>,
    may_be_empty: bool,
    collector: &mut Collector<'_>,
) -> Vec<SkillFolder> {
    let mut search = Search {
        walker,
        collector,
        skills: Vec::new(),
        skill_parents: HashSet::new(),
        suspects: Vec::new(),
        followed: HashSet::new(),
    };
    search.visit(walker.root.clone());
    search.report_suspects();
    search.collector.set_folder_name(None);

    let paths: Vec<String> = search.skills.iter().map(|skill| skill.matched_path().to_owned()).collect();
    for glob in walker.filter.idle_includes(&paths).filter(|_| !may_be_empty) {
        let help =
            "a glob must match a skill's own folder, as `office/*` and `office/**` do for `office/pdf`";
        let message = format!("the `include` glob {} matches no skill", code(glob));
        search.collector.add("", Finding::new(Rule::NoSkills, message, help));
    }
    each_once(search.skills)
}

impl SkillFolder {
    /// What `include` is matched against. A root that is itself the skill goes by its name.
    fn matched_path(&self) -> &str {
        if self.folder.path.is_empty() { &self.name } else { &self.folder.path }
    }
}

struct Search<'a, 'r> {
    walker: &'a Walker<'a>,
    collector: &'a mut Collector<'r>,
    skills: Vec<SkillFolder>,
    /// The folders that directly hold a skill, included or not.
    skill_parents: HashSet<String>,
    /// Folders with no skill, each with the entry that makes it look like one.
    suspects: Vec<Child>,
    /// Each link is followed once, or a chain of links to links could double the work at every step.
    followed: HashSet<PathBuf>,
}

impl Search<'_, '_> {
    /// Searches `folder`, and says whether it is or holds a skill.
    fn visit(&mut self, folder: Folder) -> bool {
        let mut children = match self.walker.entries(&folder.path) {
            Ok(children) => children,
            Err(error) => {
                self.collector.add(&folder.path, unreadable(&error));
                return false;
            }
        };
        let skill_file = position_of_skill_file(&children).map(|index| children.remove(index));
        children.retain(|child| !self.walker.filter.excludes(&child.path));

        if let Some(skill_file) = skill_file {
            self.skill_parents.insert(path::parent(&folder.path).to_owned());
            let skill = SkillFolder { name: self.name_of(&folder), folder, skill_file, children };
            let filter = self.walker.filter;
            if filter.includes(skill.matched_path()) && !filter.excludes(&skill.skill_file.path) {
                self.skills.push(skill);
            }
            return true;
        }

        let mut holds_skill = false;
        for child in &children {
            if self.is_worth_entering(&folder, child) {
                self.collector.set_folder_name(Some(child.name()));
                if let Some(Item::Folder(inner)) = self.walker.enter(&folder, child, self.collector) {
                    holds_skill |= self.visit(inner);
                }
            }
        }
        if !holds_skill && self.walker.filter.includes(&folder.path) {
            let near_miss = children.iter().find(|child| is_near_miss(child.name()));
            self.suspects
                .extend(near_miss.or_else(|| children.iter().find(|c| is_resource_folder(c))).cloned());
        }
        holds_skill
    }

    /// Files between skills are never embedded, so only what may be a folder matters.
    fn is_worth_entering(&mut self, parent: &Folder, child: &Child) -> bool {
        match child.kind {
            Kind::File | Kind::Special => false,
            _ if !self.walker.filter.may_include(&child.path) => false,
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

    fn report_suspects(&mut self) {
        for clue in &self.suspects {
            let folder = path::parent(&clue.path);
            let is_beside_skills = self.skill_parents.contains(path::parent(folder));
            // `SKILLS.md` and `scripts/` are common in any repository; `SKILL.md.txt` is not.
            let is_plain_slip = clue.name().to_ascii_lowercase().starts_with("skill.");
            let help = if is_near_miss(clue.name()) {
                format!("rename {} to `{SKILL_FILE}`", code(clue.name()))
            } else {
                format!("add a `{SKILL_FILE}`")
            };
            if is_beside_skills || is_plain_slip {
                let message = format!("this folder has {} but no `{SKILL_FILE}`", code(clue.name()));
                self.collector.set_folder_name(Some(path::file_name(folder)).filter(|name| !name.is_empty()));
                self.collector.add(folder, Finding::new(Rule::MissingSkillFile, message, help));
            }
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

fn is_near_miss(name: &str) -> bool {
    ["SKILL.md.txt", "SKILL.md.md", "SKILL.txt", "SKILL.markdown", "SKILLS.md"]
        .iter()
        .any(|near_miss| name.eq_ignore_ascii_case(near_miss))
}

fn is_resource_folder(child: &Child) -> bool {
    child.kind != Kind::File && ["scripts", "references", "assets"].contains(&child.name())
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
