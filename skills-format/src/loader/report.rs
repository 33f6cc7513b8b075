//! Runs the stages over a whole tree and gathers the outcome.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::diagnostic::{Diagnostic, Severity, code};
use super::discover::{SkillFolder, discover};
use super::duplicates::Taken;
use super::options::{Filter, Levels, Options};
use super::parallel;
use super::reporter::Reporter;
use super::rule::Rule;
use super::skill::{self, CheckedSkill};
use super::tree::{Kind, Tree};
use super::walk::{Walker, unreadable};
use crate::limits::TREE_BYTES;
use crate::path::SKILL_FILE;

/// What the loader made of a tree.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// The skills without errors, sorted by name.
    pub skills: Vec<CheckedSkill>,
    /// The skills with errors, each by its name or, if the name is what is wrong, by its folder's.
    pub rejected: Vec<String>,
    /// Problems with the options and the tree, then those of each skill in the order of their paths.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(is_error)
    }

    fn add(&mut self, folder: &SkillFolder, skill: Option<CheckedSkill>, diagnostics: Vec<Diagnostic>) {
        let is_about_name = |d: &Diagnostic| matches!(d.rule(), Rule::NameFormat | Rule::NameMismatch);
        let has_errors = diagnostics.iter().any(is_error);
        match skill {
            // There is no skill and no error where `SKILL.md` is a broken link that was allowed.
            skill if !has_errors => self.skills.extend(skill),
            Some(skill) if !diagnostics.iter().any(|d| is_error(d) && is_about_name(d)) => {
                self.rejected.push(skill.fields.name);
            }
            _ => self.rejected.push(folder.name.clone()),
        }
        self.diagnostics.extend(diagnostics);
    }
}

/// Finds, reads and checks the skills in `tree`.
pub fn check(tree: &dyn Tree, options: &Options) -> Report {
    let (levels, diagnostics) = Levels::new(options);
    let mut report = Report { diagnostics, ..Report::default() };
    let filter = match Filter::new(options) {
        Ok(filter) => filter,
        Err(problems) => {
            report.diagnostics.extend(problems);
            return report;
        }
    };

    let mut reporter = Reporter::new(tree.label(), &levels);
    let walker = match real_root(tree, options) {
        Ok(Some(root)) => Walker::new(tree, &filter, root),
        Ok(None) => return report,
        Err(problem) => {
            reporter.report("", problem);
            report.diagnostics.extend(reporter.finish());
            return report;
        }
    };
    let all = discover(&walker, options.may_be_empty, &mut reporter);
    let mut folders: Vec<&SkillFolder> = all.iter().collect();
    if let Some(only) = &options.only {
        folders.retain(|skill| skill.folder.path == *only || skill.name == *only);
        reporter = Reporter::new(tree.label(), &levels);
    }
    folders.retain(|skill| !tree.skips(&skill.folder.path));
    let outcomes = check_each(&walker, &folders, &all, &levels, options).unwrap_or_else(|| {
        let message = format!("the skills here hold more than the limit of {} GiB", TREE_BYTES >> 30);
        reporter.report(
            "",
            Diagnostic::new(Rule::TooLarge, message, "narrow the tree with `include` or `exclude`"),
        );
        report.rejected.extend(folders.iter().map(|folder| folder.name.clone()));
        Vec::new()
    });
    if options.untracked && !folders.is_empty() {
        let message = "this crate has no build script, so Cargo will not notice a file added here";
        let help = "add a `build.rs` whose `main` prints `cargo::rerun-if-changed=` and the macro's path";
        reporter.report("", Diagnostic::new(Rule::UntrackedDirectory, message, help));
    }
    report.diagnostics.extend(reporter.finish());

    for (folder, (skill, reporter)) in folders.iter().zip(outcomes) {
        report.add(folder, skill, reporter.finish());
    }
    // A lone `SKILL.md` whose broken link was allowed is found, and still leaves nothing.
    if report.skills.is_empty() && !report.has_errors() && !options.may_be_empty {
        let mut reporter = Reporter::new(tree.label(), &levels);
        let message = format!("there is no skill in {}", code(tree.label()));
        let help = match all.first().filter(|_| folders.is_empty()) {
            Some(other) => {
                format!("give one skill's own folder, such as {}", code(&reporter.shown(&other.folder.path)))
            }
            None => format!("a skill is a folder with a `{SKILL_FILE}`; add one, or check `exclude`"),
        };
        reporter.report("", Diagnostic::new(Rule::NoSkills, message, help));
        report.diagnostics.extend(reporter.finish());
    }
    report.skills.sort_unstable_by(|a, b| a.fields.name.cmp(&b.fields.name));
    report
}

fn real_root(tree: &dyn Tree, options: &Options) -> Result<Option<PathBuf>, Diagnostic> {
    let (flaw, help) = match tree.follow("") {
        Ok(root) if root.kind == Kind::Folder => return Ok(Some(root.real)),
        Err(error) if options.may_be_missing && error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(_) => ("is not a folder", "give the folder that holds it"),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            ("does not exist", "check the path; the macro's is relative to the crate's `Cargo.toml`")
        }
        Err(error) => return Err(unreadable(&error)),
    };
    Err(Diagnostic::new(Rule::NoSkills, format!("{} {flaw}", code(tree.label())), help))
}

/// The outcome for each folder, or `None` as soon as the tree is known to be too large.
fn check_each<'a>(
    walker: &Walker<'a>,
    folders: &[&SkillFolder],
    all: &[SkillFolder],
    levels: &'a Levels,
    options: &Options,
) -> Option<Vec<(Option<CheckedSkill>, Reporter<'a>)>> {
    let bytes = AtomicU64::new(0);
    let fits = || bytes.load(Ordering::Relaxed) <= TREE_BYTES;
    let outcomes = parallel::map(folders, |folder| {
        let mut reporter = Reporter::new(walker.tree.label(), levels);
        let skill = fits().then(|| skill::check(walker, folder, all, options, &mut reporter)).flatten();
        bytes.fetch_add(skill.as_ref().map_or(0, CheckedSkill::size), Ordering::Relaxed);
        (skill, reporter)
    });
    let mut outcomes = fits().then_some(outcomes)?;

    let mut taken = Taken::new(options.variant);
    // A sound skill claims its name first, or a broken copy of it would take both down.
    let mut claims: Vec<_> = outcomes.iter_mut().collect();
    claims.sort_by_key(|(_, reporter)| reporter.has_errors());
    for (skill, reporter) in claims {
        if let Some(skill) = skill {
            taken.claim(skill, reporter);
        }
    }
    Some(outcomes)
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}
