//! Scans a tree, parses its skills, and shows the rules each fact on the way.

mod copies;
pub(super) mod ignored;
mod lenient;
mod locked;
pub(crate) mod parallel;
mod skill;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::options::{Filter, Level, Options};
use super::parse::CheckedSkill;
use super::rules::{Fact, Finding, InspectedFolder, Inspection, Levels, Rule};
use super::scan::{self, Notes, SkillFolder, Walker};
use super::tree::{Key, Memo, Tree};
use crate::limits::TREE_BYTES;
use crate::path;

/// What a build script need not work out again if little has changed. The default holds nothing.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    /// Each skill's folder, and the real paths of the files that it links to.
    pub(crate) skills: Memo<(InspectedFolder, Vec<PathBuf>)>,
    /// Whether a file of a fetched source has the hash in the lock.
    pub(crate) hashes: Memo<bool>,
}

/// What the reading of every skill in a tree shares.
struct Context<'a> {
    walker: &'a Walker<'a>,
    /// The included skills, whether they are read or not.
    all: &'a [SkillFolder],
    options: &'a Options,
    levels: &'a Levels,
    rules: &'a [Rule],
}

/// Inspects a `tree` that is a folder of skills, and no manifest.
pub(super) fn inspect_folder(tree: &dyn Tree, options: &Options, cache: &Cache) -> Inspection {
    let filter = match make_filter(options) {
        Ok(filter) => filter,
        Err(findings) => return Inspection::stopped_by(findings),
    };
    let walker = &match Walker::new(tree, &filter, options) {
        Ok(Some(walker)) => walker,
        Ok(None) => return Inspection::default(),
        Err(note) => return Inspection::stopped_by(Fact::Scan("", &note).check_in("")),
    };
    let levels = &Levels::new(options);
    let discovery = scan::discover(walker, &|name| may_leave_tree(levels, [None, Some(name)]));
    let context = Context { walker, all: &discovery.skills, options, levels, rules: &levels.active_rules() };
    let (wanted, skipped): (Vec<_>, Vec<_>) = discovery.skills.iter().partition(|skill| {
        options.only.as_ref().is_none_or(|only| skill.folder.path == *only || skill.name == *only)
            && !tree.skips(&skill.folder.path)
    });

    // Once the tree is known to be too large, no further skill is read.
    let bytes = AtomicU64::new(0);
    let fits = || bytes.load(Ordering::Relaxed) <= TREE_BYTES;
    // A link may lead into another skill, so a verdict also depends on which skills there are.
    let all_paths: Vec<_> = discovery.skills.iter().map(|skill| &skill.folder.path).collect();
    let setting = LazyLock::new(|| Key::of((format!("{options:?}"), &walker.root, &all_paths)));
    let outcomes = parallel::map(&wanted, |folder| {
        let is_read = fits();
        let (folder, linked) = cache.skills.get(
            tree,
            || Key::of((*setting, folder, is_read)),
            |tree| skill::inspect(&Context { walker: &walker.through(tree), ..context }, folder, is_read),
        );
        bytes.fetch_add(folder.skill.as_ref().map_or(0, CheckedSkill::size), Ordering::Relaxed);
        (folder, linked)
    });
    let (folders, linked): (_, Vec<_>) = outcomes.into_iter().unzip();
    let mut inspection = Inspection {
        folders,
        skipped: skipped.iter().map(|skill| skill.folder.path.clone()).collect(),
        left_out: discovery.left_out.clone(),
        is_too_large: !fits(),
        ..Inspection::default()
    };

    if options.only.is_none() {
        let linked: &HashSet<_> = &linked.into_iter().flatten().collect();
        inspection.findings = between_skills(&discovery.notes);
        inspection.findings.extend(
            Fact::Layout { walker, discovery: &discovery, linked, options }.check_with(context.rules),
        );
    }
    if !inspection.is_too_large {
        inspection.left_out.extend(copies::remove(tree, &mut inspection.folders));
    }
    // Only a manifest gives a URL, and it compares the copy with the lock itself.
    if options.provenance.url.is_none() {
        locked::check(tree, &mut inspection.folders);
    }
    let skills: Vec<_> = inspection.skills().collect();
    inspection.distribute(Fact::Skills(&skills).check_with(context.rules));
    inspection
}

/// The globs of `options`, or else a finding for each that is malformed.
pub(super) fn make_filter(options: &Options) -> Result<Filter, Vec<Finding>> {
    let globs = options.include.iter().chain(&options.exclude);
    Filter::new(options).map_err(|_| globs.flat_map(|glob| Fact::Glob(glob).check()).collect())
}

/// Whether a symbolic link out of the tree is followed, for the skill or folder that goes by `names`.
fn may_leave_tree(levels: &Levels, names: [Option<&str>; 2]) -> bool {
    levels.of(Rule::SymlinkEscape, names) < Level::Deny
}

/// The findings in `notes` from outside any skill. `rule@name` means one by the last name of its path.
fn between_skills(notes: &Notes) -> Vec<Finding> {
    let mut findings: Vec<_> =
        notes.iter().flat_map(|(path, note)| Fact::Scan(path, note).check_in(path)).collect();
    for finding in &mut findings {
        let path = finding.place.path.clone().unwrap_or_default();
        finding.for_folder(path::file_name(&path));
    }
    findings
}
