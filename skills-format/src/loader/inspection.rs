//! The first step: reads a tree, and gathers what the rules find in it.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::collector::Collector;
use super::discover::{SkillFolder, discover};
use super::finding::Finding;
use super::options::{Filter, Levels, Options};
use super::rule::Rule;
use super::rules::{duplicate_description, missing_skill_file, no_skills, unread_skill, unreadable};
use super::skill::{self, CheckedSkill};
use super::sources::InspectedManifest;
use super::tree::{Kind, Tree};
use super::walk::Walker;
use super::{copies, parallel};
use crate::limits::TREE_BYTES;

/// What is in a tree, as plain data that [`Inspection::judge`] makes a report of.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inspection {
    /// The findings about the globs, the root and what lies between skills.
    pub findings: Vec<Finding>,
    /// The skills' folders, in the order of their paths.
    pub folders: Vec<InspectedFolder>,
    /// The paths of the skills that were found and not read, because of `only` or [`Tree::skips`].
    pub skipped: Vec<String>,
    /// The paths that a glob left out, and those of identical copies. `rule@skill` may still name them.
    pub left_out: Vec<String>,
    /// Whether the skills hold more than the limit, so that none of them counts.
    pub is_too_large: bool,
    /// Set, in the place of all the above, if the tree is a manifest that could be read.
    pub manifest: Option<InspectedManifest>,
}

#[cfg(feature = "manifest")]
impl Inspection {
    /// Whether a skill or a folder of this `name` was found, read or not.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.folders.iter().any(|folder| folder.goes_by(name))
            || self.skipped.iter().chain(&self.left_out).any(|path| crate::path::file_name(path) == name)
    }
}

/// One skill's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InspectedFolder {
    /// The folder's path from the root.
    pub path: String,
    /// The folder's own name.
    pub name: String,
    /// As much of the skill as could be read. It is fit for use only if no finding is an error.
    pub skill: Option<CheckedSkill>,
    /// What is wrong with it.
    pub findings: Vec<Finding>,
}

#[cfg(feature = "manifest")]
impl InspectedFolder {
    /// Whether `name` is the skill's or its folder's.
    pub(crate) fn goes_by(&self, name: &str) -> bool {
        self.name == name || self.skill.as_ref().is_some_and(|skill| skill.fields.name == name)
    }
}

/// Finds and reads the skills in `tree`.
///
/// The levels in `options` matter in two ways only: the check for a rule that is allowed may be skipped, and a
/// link out of the tree is followed unless `symlink-escape` is an error.
pub fn inspect(tree: &dyn Tree, options: &Options) -> Inspection {
    let stopped_by = |findings| Inspection { findings, ..Inspection::default() };
    if let Some(file) = tree.manifest() {
        #[cfg(feature = "manifest")]
        return super::manifest::inspect(tree, file, options);
        #[cfg(not(feature = "manifest"))]
        return stopped_by(vec![super::rules::invalid_manifest::unsupported().about(file)]);
    }
    let filter = match Filter::new(options) {
        Ok(filter) => filter,
        Err(findings) => return stopped_by(findings),
    };
    let follows_skill_links = options.follow_skill_links && !options.provenance.is_untrusted;
    let walker = match real_root(tree, options) {
        Ok(Some(root)) => Walker::new(tree, &filter, root, follows_skill_links),
        Ok(None) => return Inspection::default(),
        Err(finding) => return stopped_by(vec![finding.about("")]),
    };

    let (levels, _) = Levels::new(options);
    let mut collector = Collector::new(&levels);
    let discovery = discover(&walker, options.may_be_empty, &mut collector);
    let all = &discovery.skills;
    let (wanted, skipped): (Vec<_>, Vec<_>) = all.iter().partition(|skill| {
        options.only.as_ref().is_none_or(|only| skill.folder.path == *only || skill.name == *only)
            && !tree.skips(&skill.folder.path)
    });
    let (mut inspection, linked) = inspect_each(&walker, &wanted, all, &levels, options);
    inspection.skipped = skipped.iter().map(|skill| skill.folder.path.clone()).collect();

    if options.only.is_none() {
        inspection.findings = collector.finish();
        inspection.findings.extend(missing_skill_file::check(&walker, &discovery));
        inspection.findings.extend(unread_skill::check(&walker, &discovery, &linked));
    }
    inspection.left_out = discovery.left_out;
    if !inspection.is_too_large {
        inspection.left_out.extend(copies::remove(tree, &mut inspection.folders));
    }
    if levels.is_set(Rule::DuplicateDescription) {
        duplicate_description::check(&mut inspection.folders);
    }
    inspection
}

/// Reads the skills `wanted`, until the tree is known to be too large. Also gives the files that they link to.
fn inspect_each(
    walker: &Walker<'_>,
    wanted: &[&SkillFolder],
    all: &[SkillFolder],
    levels: &Levels,
    options: &Options,
) -> (Inspection, HashSet<PathBuf>) {
    let bytes = AtomicU64::new(0);
    let fits = || bytes.load(Ordering::Relaxed) <= TREE_BYTES;
    let outcomes = parallel::map(wanted, |folder| {
        let (mut collector, mut linked) = (Collector::new(levels), Vec::new());
        let mut skill =
            fits().then(|| skill::check(walker, folder, all, options, &mut collector, &mut linked)).flatten();
        if let Some(skill) = &mut skill {
            skill.fields.provenance.clone_from(&options.provenance);
        }
        bytes.fetch_add(skill.as_ref().map_or(0, CheckedSkill::size), Ordering::Relaxed);
        let (path, name) = (folder.folder.path.clone(), folder.name.clone());
        (InspectedFolder { path, name, skill, findings: collector.finish() }, linked)
    });
    let (folders, linked): (_, Vec<_>) = outcomes.into_iter().unzip();
    (
        Inspection { folders, is_too_large: !fits(), ..Inspection::default() },
        linked.into_iter().flatten().collect(),
    )
}

fn real_root(tree: &dyn Tree, options: &Options) -> Result<Option<PathBuf>, Finding> {
    match tree.follow("") {
        Ok(root) if root.kind == Kind::Folder => Ok(Some(root.real)),
        Ok(_) => Err(no_skills::root_is_no_folder()),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound if options.may_be_missing => Ok(None),
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Err(no_skills::missing("")),
            _ => Err(unreadable::refused(&error)),
        },
    }
}
