//! Applies a caller's levels, tools and guardrails to an inspection, and words the findings for its front end.
//!
//! Judging reads no file, so the macro can judge an inspection that a build script has stored.

mod diagnostic;
mod direct;
mod sources;

use std::collections::HashSet;
use std::mem;
use std::path::PathBuf;

pub use self::diagnostic::{Diagnostic, Severity, is_unprintable, printable};
use super::options::{Level, Options};
use super::parse::CheckedSkill;
use super::rules::{Fact, Finding, InspectedFolder, Inspection, Levels, Rule};

/// What the loader made of a tree.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// The skills without errors, sorted by name.
    pub skills: Vec<CheckedSkill>,
    /// The skills with errors, each by its name or, if the name is what is wrong, by its folder's.
    pub rejected: Vec<String>,
    /// Problems with the options and the tree, then those of each skill in the order of their paths.
    pub diagnostics: Vec<Diagnostic>,
    /// The files of git in which a change can change the diagnostics.
    pub git_inputs: Vec<PathBuf>,
}

impl Report {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(is_error)
    }

    fn add(&mut self, folder_name: String, skill: Option<CheckedSkill>, diagnostics: Vec<Diagnostic>) {
        let is_about_name = |d: &Diagnostic| matches!(d.rule(), Rule::NameFormat | Rule::NameMismatch);
        let has_bad_name = diagnostics.iter().any(|d| is_error(d) && is_about_name(d));
        match skill {
            // There is no skill and no error where `SKILL.md` is a broken link that was allowed.
            skill if !diagnostics.iter().any(is_error) => self.skills.extend(skill),
            Some(skill) if skill.name_span.is_some() && !has_bad_name => {
                self.rejected.push(skill.fields.name);
            }
            _ => self.rejected.push(folder_name),
        }
        self.diagnostics.extend(diagnostics);
    }
}

impl Inspection {
    /// The report under `options`, for a tree whose root is shown as `root`.
    pub fn judge(mut self, root: &str, options: &Options) -> Report {
        if let Some(manifest) = self.manifest.take() {
            return manifest.judge(self, root, options);
        }
        // A tree that is too large was not read to its end, so it cannot tell whether an option names a skill.
        let inspections: &[&Self] = if self.is_too_large { &[] } else { &[&self] };
        let about_options = Fact::Options(options, inspections).check();
        self.findings.splice(..0, about_options);
        let names = whole_set(&[&self], options);
        self.check_needs(names.as_ref(), false);
        self.judge_folder(root, options)
    }

    /// Adds the findings about what each skill requires, in a set with these `names`.
    fn check_needs(&mut self, names: Option<&HashSet<String>>, has_manifest: bool) {
        let check = |skill: &CheckedSkill| Fact::Needs { skill, names, has_manifest }.check_in(&skill.file);
        self.distribute(self.skills().flat_map(check).collect());
    }

    /// The report on a folder of skills, be it the caller's own or a source of a manifest.
    fn judge_folder(mut self, root: &str, options: &Options) -> Report {
        let judge = Judge::new(root, options);
        let has_skills = !self.folders.is_empty();
        let mut general = mem::take(&mut self.findings);
        general.extend(Fact::Tree(&self, options).check_in(""));
        general.extend(Fact::Package { has_skills, is_outside: options.is_outside_package }.check_in(""));
        let mut report = Report { diagnostics: judge.diagnose(general), ..Report::default() };
        if self.is_too_large {
            report.rejected.extend(self.folders.drain(..).map(|folder| folder.name));
        }

        for folder in &mut self.folders {
            // A pack also holds the findings of allowed rules, which must not affect the order of the others.
            folder.findings.retain(|finding| judge.levels.of_finding(finding) > Level::Allow);
            check_mentions(folder, options);
        }
        // Sound skills claim their names first, so that a broken copy is rejected and its original is kept.
        let (sound, broken): (Vec<_>, Vec<_>) =
            self.folders.iter().partition(|folder| !judge.has_error(&folder.findings));
        let claims: Vec<_> =
            sound.into_iter().chain(broken).filter_map(|folder| folder.skill.as_ref()).collect();
        self.distribute(Fact::Claims(&claims, options).check());

        for InspectedFolder { name, skill, findings, .. } in self.folders {
            report.add(name, skill, judge.diagnose(findings));
        }
        let skipped = self.skipped.first().filter(|_| !has_skills);
        judge.conclude(report, None, skipped.map(String::as_str))
    }
}

/// Turns findings into diagnostics under one set of options.
struct Judge<'a> {
    root: &'a str,
    options: &'a Options,
    levels: Levels,
}

impl<'a> Judge<'a> {
    fn new(root: &'a str, options: &'a Options) -> Self {
        Self { root, options, levels: Levels::new(options) }
    }

    fn has_error(&self, findings: &[Finding]) -> bool {
        findings.iter().any(|finding| self.levels.of_finding(finding) >= Level::Deny)
    }

    /// Those of `findings` that are reported.
    fn diagnose(&self, findings: Vec<Finding>) -> Vec<Diagnostic> {
        let diagnose = |finding: Finding| {
            let level = self.levels.of_finding(&finding);
            (level > Level::Allow).then(|| Diagnostic::new(finding, level, self.root, self.options.front_end))
        };
        findings.into_iter().filter_map(diagnose).collect()
    }

    /// Sorts the skills of a finished `report`, and shows the rules its [outcome](Fact::Outcome).
    fn conclude(&self, mut report: Report, manifest: Option<&str>, skipped: Option<&str>) -> Report {
        let (has_skills, has_errors) = (!report.skills.is_empty(), report.has_errors());
        let outcome = Fact::Outcome { has_skills, has_errors, manifest, skipped, options: self.options };
        report.diagnostics.extend(self.diagnose(outcome.check()));
        report.skills.sort_by(|a, b| a.fields.name.cmp(&b.fields.name));
        report
    }
}

/// The names of the skills of `inspections`, if those are known to be a whole set.
fn whole_set(inspections: &[&Inspection], options: &Options) -> Option<HashSet<String>> {
    let is_whole = !options.is_part_of_set
        && options.only.is_none()
        && inspections.iter().all(|inspection| !inspection.is_too_large);
    is_whole.then(|| inspections.iter().flat_map(|inspection| inspection.names()).collect())
}

/// Adds the findings about the tools and guardrails that the skill in `folder` names.
fn check_mentions(folder: &mut InspectedFolder, options: &Options) {
    let Some(skill) = &folder.skill else { return };
    for finding in Fact::Mentions(skill, options).check_in(&skill.file) {
        // The findings in the frontmatter come first, in the order of their lines.
        let is_earlier = |other: &Finding| {
            other.place.path == finding.place.path
                && other.line_and_column().is_some_and(|place| Some(place) <= finding.line_and_column())
        };
        let index = folder.findings.iter().rposition(is_earlier).map_or(0, |earlier| earlier + 1);
        folder.findings.insert(index, folder.own(finding));
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}
