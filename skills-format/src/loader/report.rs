//! The second step: applies a caller's levels, tools and guardrails to an inspection. It reads no file.

use super::diagnostic::{Diagnostic, Severity};
use super::finding::Finding;
use super::inspection::{InspectedFolder, Inspection, inspect};
use super::options::{Level, Levels, Options};
use super::rule::Rule;
use super::rules::{
    duplicate_name, no_skills, not_packaged, too_large, unknown_guardrail, unknown_tool, untracked_directory,
    unused_option,
};
use super::skill::CheckedSkill;
use super::tree::Tree;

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

/// Finds, reads and checks the skills in `tree`.
pub fn check(tree: &dyn Tree, options: &Options) -> Report {
    inspect(tree, options).judge(tree.label(), options)
}

impl Inspection {
    /// The report under `options`, for a tree whose root is shown as `root`.
    pub fn judge(mut self, root: &str, options: &Options) -> Report {
        if let Some(manifest) = self.manifest.take() {
            return manifest.judge(root, options);
        }
        let (levels, mut general) = Levels::new(options);
        if options.only.is_none() && !self.is_too_large {
            general.extend(unused_option::check(&levels, &[&self]));
        }
        let Self { findings, mut folders, skipped, is_too_large, .. } = self;
        let diagnose = |findings| levels.diagnose(findings, root, options.front_end);

        let mut report = Report::default();
        let (found_any, other_skill) = (!folders.is_empty(), skipped.first().filter(|_| folders.is_empty()));
        general.extend(findings);
        if is_too_large {
            general.push(too_large::tree());
            report.rejected.extend(folders.drain(..).map(|folder| folder.name));
        }
        general.extend(options.untracked.filter(|_| found_any).map(untracked_directory::finding));
        general.extend((options.is_outside_package && found_any).then(not_packaged::root_outside_package));
        report.diagnostics = diagnose(general);

        for folder in &mut folders {
            // A pack also holds the findings of allowed rules, which must not affect the order of the others.
            folder.findings.retain(|finding| levels.of(finding.rule, finding.names()) > Level::Allow);
            folder.check_mentions(options);
        }
        let is_sound = |folder: &InspectedFolder| {
            folder.findings.iter().all(|finding| levels.of(finding.rule, finding.names()) < Level::Deny)
        };
        duplicate_name::check(&mut folders, options.variant, is_sound);
        for InspectedFolder { name, skill, findings, .. } in folders {
            report.add(name, skill, diagnose(findings));
        }

        if report.skills.is_empty() && !report.has_errors() && !options.may_be_empty {
            report.diagnostics.extend(diagnose(vec![no_skills::empty_tree(other_skill)]));
        }
        report.skills.sort_by(|a, b| a.fields.name.cmp(&b.fields.name));
        report
    }
}

impl InspectedFolder {
    /// Adds a finding for each tool and guardrail that the skill names and `options` do not.
    fn check_mentions(&mut self, options: &Options) {
        let Some(skill) = &self.skill else { return };
        // What an untrusted skill lists beyond its source's `tools` is for the host.
        let tools = options
            .tools
            .iter()
            .filter(|_| !options.provenance.is_untrusted)
            .flat_map(|known| unknown_tool::check(skill, known));
        let guardrails = options.guardrails.iter().flat_map(|known| unknown_guardrail::check(skill, known));
        for finding in tools.chain(guardrails) {
            let finding = self.own(finding);
            // The findings in the frontmatter come first, in the order of their lines.
            let is_earlier = |other: &Finding| {
                other.place.path == finding.place.path
                    && other.line_and_column().is_some_and(|place| Some(place) <= finding.line_and_column())
            };
            let index = self.findings.iter().rposition(is_earlier).map_or(0, |earlier| earlier + 1);
            self.findings.insert(index, finding);
        }
    }

    /// `finding`, as one about this skill's `SKILL.md`.
    pub(crate) fn own(&self, finding: Finding) -> Finding {
        let named = self.skill.as_ref().filter(|skill| skill.name_span.is_some());
        Finding {
            name: named.map(|skill| skill.fields.name.clone()),
            folder_name: Some(self.name.clone()),
            ..finding.about(self.skill.as_ref().map_or("", |skill| &skill.file))
        }
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}
