//! One step through a tree: what a folder holds, and where an entry leads.
//!
//! Discovery and the listing of a skill's files both go through here, so they agree on junk, `exclude`,
//! symbolic links and depth.

use std::io;
use std::path::PathBuf;

use super::collector::Collector;
use super::options::{Filter, Level};
use super::rule::Rule;
use super::rules::{broken_symlink, invalid_encoding, symlink_escape, too_large, unreadable};
use super::tree::{Kind, Target, Tree};
use crate::limits::TREE_DEPTH;
use crate::path;

const JUNK: [&str; 9] = [
    path::INSTALL_RECORD,
    path::UPDATE_STAGING,
    ".git",
    "node_modules",
    "__pycache__",
    ".venv",
    ".DS_Store",
    "__MACOSX",
    "Thumbs.db",
];

/// A folder, and how the walk got there.
#[derive(Debug, Clone)]
pub(crate) struct Folder {
    pub(crate) path: String,
    pub(crate) real: PathBuf,
    /// The real path of the skill that this folder is, or is in.
    skill: Option<PathBuf>,
    depth: usize,
    /// The real folders in which the walk took a link. Coming back above one of them is a loop.
    departures: Vec<PathBuf>,
}

impl Folder {
    /// Marks this as a skill's own folder, to which links inside it may lead.
    pub(crate) fn into_skill(self) -> Self {
        Self { skill: Some(self.real.clone()), ..self }
    }

    pub(crate) fn is_behind_link(&self) -> bool {
        !self.departures.is_empty()
    }
}

/// An entry that is neither junk nor excluded.
#[derive(Debug, Clone)]
pub(crate) struct Child {
    pub(crate) path: String,
    pub(crate) kind: Kind,
    is_utf8: bool,
}

impl Child {
    pub(crate) fn name(&self) -> &str {
        path::file_name(&self.path)
    }
}

/// What a [`Child`] turned out to be.
#[derive(Debug)]
pub(crate) enum Item {
    /// A regular file, with its real path if it is behind a link.
    File(Option<PathBuf>),
    Folder(Folder),
}

pub(crate) struct Walker<'a> {
    pub(crate) tree: &'a dyn Tree,
    pub(crate) filter: &'a Filter,
    pub(crate) root: Folder,
    follows_skill_links: bool,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(
        tree: &'a dyn Tree,
        filter: &'a Filter,
        real_root: PathBuf,
        follows_skill_links: bool,
    ) -> Self {
        let root =
            Folder { path: String::new(), real: real_root, skill: None, depth: 0, departures: Vec::new() };
        Self { tree, filter, root, follows_skill_links }
    }

    /// The entries of a folder, less junk but with the excluded ones, sorted by name.
    pub(crate) fn entries(&self, folder: &str) -> io::Result<Vec<Child>> {
        let mut children = Vec::new();
        for entry in self.tree.list(folder)? {
            let path = path::join(folder, &entry.name.to_string_lossy());
            let child = Child { path, kind: entry.kind, is_utf8: entry.name.to_str().is_some() };
            if !self.is_junk(&child) {
                children.push(child);
            }
        }
        drop_volume_versions(&mut children);
        children.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(children)
    }

    /// The entries of a folder that count, sorted by name.
    pub(crate) fn children(&self, folder: &str) -> io::Result<Vec<Child>> {
        let mut children = self.entries(folder)?;
        children.retain(|child| !self.filter.excludes(&child.path));
        Ok(children)
    }

    /// Follows `child` of `parent`, or reports why not.
    pub(crate) fn enter(
        &self,
        parent: &Folder,
        child: &Child,
        collector: &mut Collector<'_>,
    ) -> Option<Item> {
        let problem = match self.locate(parent, child, collector)? {
            (Kind::File, real) => return Some(Item::File(real)),
            (Kind::Folder, _) if parent.depth == TREE_DEPTH => too_large::deep_folder(),
            (Kind::Folder, real) => {
                let mut departures = parent.departures.clone();
                departures.extend(real.is_some().then(|| parent.real.clone()));
                let real = real.unwrap_or_else(|| parent.real.join(child.name()));
                let (path, skill) = (child.path.clone(), parent.skill.clone());
                return Some(Item::Folder(Folder { path, real, skill, depth: parent.depth + 1, departures }));
            }
            (Kind::Link | Kind::Special, _) => unreadable::special_file(child.name()),
        };
        collector.add(&child.path, problem);
        None
    }

    /// What `child` is, and its real path if it is a link.
    fn locate(
        &self,
        parent: &Folder,
        child: &Child,
        collector: &mut Collector<'_>,
    ) -> Option<(Kind, Option<PathBuf>)> {
        if !child.is_utf8 {
            collector.add(&child.path, invalid_encoding::in_name(child.name()));
            return None;
        }
        if child.kind != Kind::Link {
            return Some((child.kind, None));
        }
        let Target { real, kind } = self.follow(parent, child, collector)?;
        Some((kind, Some(real)))
    }

    fn follow(&self, parent: &Folder, link: &Child, collector: &mut Collector<'_>) -> Option<Target> {
        let failed = |error| collector.add(&link.path, broken_symlink::failed(link.name(), &error));
        let target = self.tree.follow(&link.path).map_err(failed).ok()?;
        if !parent.skill.iter().chain([&self.root.real]).any(|folder| target.real.starts_with(folder)) {
            let is_skill = parent.skill.is_none() && self.has_skill_file(&link.path);
            if !(is_skill && self.follows_skill_links) {
                collector.add(&link.path, symlink_escape::link(link.name(), is_skill));
                if collector.level(Rule::SymlinkEscape) >= Level::Deny {
                    return None;
                }
            }
        }
        if parent.departures.iter().chain([&parent.real]).any(|folder| folder.starts_with(&target.real)) {
            collector.add(&link.path, broken_symlink::looping(link.name()));
            return None;
        }
        Some(target)
    }

    /// Asks by name, so that a folder outside the root is not listed before it may be.
    fn has_skill_file(&self, folder: &str) -> bool {
        let is_file =
            |name| self.tree.follow(&path::join(folder, name)).is_ok_and(|file| file.kind == Kind::File);
        is_file(path::SKILL_FILE) || is_file("skill.md")
    }

    fn is_junk(&self, child: &Child) -> bool {
        let name = child.name();
        let is_cargo_cache = || self.tree.follow(&path::join(&child.path, "CACHEDIR.TAG")).is_ok();
        // The side files of macOS, Emacs and Vim, and Python's bytecode.
        let is_side_file = matches!(
            name.as_bytes(),
            [b'.', b'_' | b'#', ..]
                | [b'#', .., b'#']
                | [.., b'~']
                | [.., b'.', b's', b'w', b'p' | b'o']
                | [.., b'.', b'p', b'y', b'c']
        );
        is_side_file || JUNK.contains(&name) || (name == "target" && is_cargo_cache())
    }
}

/// A Kubernetes volume keeps each version in a `..` folder, links `..data` to the newest, and links its entries
/// through that. Only one of those views counts.
fn drop_volume_versions(children: &mut Vec<Child>) {
    let is_newest = |child: &Child| child.kind == Kind::Link && child.name() == "..data";
    let is_entry = |child: &Child| !child.name().starts_with("..");
    if children.iter().any(is_newest) {
        let keep = if children.iter().any(is_entry) { is_entry } else { is_newest };
        children.retain(keep);
    }
}
