//! One step through a tree: what a folder holds, and where an entry leads.
//!
//! Discovery and the listing of a skill's files both go through here, so they agree on junk, `exclude`,
//! symbolic links and depth.

use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::PathBuf;

use super::{Note, Notes};
use crate::limits::TREE_DEPTH;
use crate::loader::options::{Filter, Options};
use crate::loader::tree::{Entry, Kind, Target, Tree};
use crate::path;

/// A folder, and how the walk got there.
#[derive(Debug, Clone, Hash)]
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
    pub(super) fn into_skill(self) -> Self {
        Self { skill: Some(self.real.clone()), ..self }
    }

    fn subfolder(&self, child: &Child, link_target: Option<PathBuf>) -> Self {
        let mut departures = self.departures.clone();
        departures.extend(link_target.is_some().then(|| self.real.clone()));
        let real = link_target.unwrap_or_else(|| self.real.join(child.name()));
        Self { path: child.path.clone(), real, skill: self.skill.clone(), depth: self.depth + 1, departures }
    }

    pub(super) fn is_behind_link(&self) -> bool {
        !self.departures.is_empty()
    }
}

/// An entry of a folder, with its path from the root.
#[derive(Debug, Clone, Hash)]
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
pub(super) enum Item {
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
    /// A walker at the root of `tree`, or `None` if there is no root and `options` accept that.
    pub(crate) fn new(
        tree: &'a dyn Tree,
        filter: &'a Filter,
        options: &Options,
    ) -> Result<Option<Self>, Note> {
        let real = match tree.follow("") {
            Ok(root) if root.kind == Kind::Folder => root.real,
            Ok(_) => return Err(Note::RootIsNoFolder),
            Err(error) if error.kind() == NotFound && options.may_be_missing => return Ok(None),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Err(Note::Missing),
            Err(error) => return Err(Note::Refused(error)),
        };
        let root = Folder { path: String::new(), real, skill: None, depth: 0, departures: Vec::new() };
        let follows_skill_links = options.follow_skill_links && !options.provenance.is_untrusted;
        Ok(Some(Self { tree, filter, root, follows_skill_links }))
    }

    /// The same walk through `tree`, which must show the same files.
    pub(crate) fn through(&self, tree: &'a dyn Tree) -> Self {
        Self { tree, root: self.root.clone(), ..*self }
    }

    /// The entries of a folder that are neither junk nor excluded, sorted by name.
    pub(crate) fn children(&self, folder: &str) -> io::Result<Vec<Child>> {
        let mut children = entries(self.tree, folder)?;
        children.retain(|child| !self.filter.excludes(&child.path));
        Ok(children)
    }

    /// Follows `child` of `parent`, or notes why not. A link out of the tree is followed only if `may_leave`.
    pub(super) fn enter(
        &self,
        parent: &Folder,
        child: &Child,
        may_leave: bool,
        notes: &mut Notes,
    ) -> Option<Item> {
        let mut note = |note| notes.push((child.path.clone(), note));
        if !child.is_utf8 {
            note(Note::NameNotUtf8);
            return None;
        }
        let (kind, link_target) = match child.kind {
            Kind::Link => {
                self.follow(parent, child, may_leave, &mut note).map(|to| (to.kind, Some(to.real)))?
            }
            kind => (kind, None),
        };
        match kind {
            Kind::File => return Some(Item::File(link_target)),
            Kind::Folder if parent.depth == TREE_DEPTH => note(Note::DeepFolder),
            Kind::Folder => return Some(Item::Folder(parent.subfolder(child, link_target))),
            Kind::Link | Kind::Special => note(Note::SpecialFile),
        }
        None
    }

    fn follow(
        &self,
        parent: &Folder,
        link: &Child,
        may_leave: bool,
        mut note: impl FnMut(Note),
    ) -> Option<Target> {
        let target = self.tree.follow(&link.path).map_err(|error| note(Note::DeadLink(error))).ok()?;
        if !parent.skill.iter().chain([&self.root.real]).any(|folder| target.real.starts_with(folder)) {
            let is_skill = parent.skill.is_none() && self.has_skill_file(&link.path);
            if !(is_skill && self.follows_skill_links) {
                note(Note::LinkOut { is_skill });
                if !may_leave {
                    return None;
                }
            }
        }
        if parent.departures.iter().chain([&parent.real]).any(|folder| folder.starts_with(&target.real)) {
            note(Note::LoopingLink);
            return None;
        }
        Some(target)
    }

    /// Tries the usual names, since a folder outside the root must not be listed until it is known to be a skill.
    fn has_skill_file(&self, folder: &str) -> bool {
        let is_file =
            |name| self.tree.follow(&path::join(folder, name)).is_ok_and(|file| file.kind == Kind::File);
        is_file(path::SKILL_FILE) || is_file("skill.md")
    }
}

/// The entries of a folder, less junk but with the excluded ones, sorted by name.
pub(crate) fn entries(tree: &dyn Tree, folder: &str) -> io::Result<Vec<Child>> {
    let child = |entry: Entry| Child {
        path: path::join(folder, &entry.name.to_string_lossy()),
        kind: entry.kind,
        is_utf8: entry.name.to_str().is_some(),
    };
    let mut children: Vec<Child> = tree.list(folder)?.into_iter().map(child).collect();
    children.retain(|child| !is_junk(tree, child));
    drop_volume_versions(&mut children);
    children.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(children)
}

fn is_junk(tree: &dyn Tree, child: &Child) -> bool {
    let name = child.name();
    let is_cargo_cache = || tree.follow(&path::join(&child.path, "CACHEDIR.TAG")).is_ok();
    path::is_junk_name(name) || (name == "target" && is_cargo_cache())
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
