//! The second step for a manifest: judges each source under its own levels, and joins their skills.

mod joined;

use self::joined::Joined;
use super::diagnostic::{Diagnostic, FrontEnd};
use super::document::Mention;
use super::finding::Finding;
use super::inspection::Inspection;
use super::options::{Level, Levels, Options};
use super::report::Report;
use super::rule::Rule;
use super::rules::{no_skills, unknown_tool, unused_option};
use crate::path;

/// What is in the sources of a manifest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InspectedManifest {
    /// The manifest's name. Its folder is the root.
    pub file: String,
    /// Its text, with credentials masked.
    pub text: String,
    /// In the manifest's order.
    pub sources: Vec<InspectedSource>,
}

/// What is in one source, and those of its options that judging needs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InspectedSource {
    /// Its name.
    pub name: String,
    /// Its folder, as a path from the root.
    pub folder: String,
    /// Whether it, or the manifest, is untrusted.
    pub is_untrusted: bool,
    /// `overrides`.
    pub overrides: bool,
    /// `allow`, `warn` and `deny`.
    pub levels: Vec<(Level, String)>,
    /// Where the manifest grants it tools.
    pub tools: Vec<Mention>,
    /// The findings about its table in the manifest. If one is an error, none of its skills is used.
    pub findings: Vec<Finding>,
    /// Its skills, with paths from its own folder.
    pub inspection: Inspection,
}

impl InspectedManifest {
    pub(super) fn judge(self, root: &str, options: &Options) -> Report {
        let (levels, mut general) = Levels::new(options);
        if options.only.is_none() {
            let inspections: Vec<_> = self.sources.iter().map(|source| &source.inspection).collect();
            general.extend(unused_option::check(&levels, &inspections));
        }
        let mut joined = Joined::default();
        joined.report.diagnostics = levels.diagnose(general, root, options.front_end);
        for mut source in self.sources {
            let options = source.options(options);
            let levels = Levels::new(&options).0;
            let mut about_table = source.findings_in(&self.file, &options);
            let is_refused =
                about_table.iter().any(|found| levels.of(found.rule, found.names()) >= Level::Deny);
            // An option for a skill that is missing is not wrong as well.
            about_table.retain(|found| !is_refused || found.rule != Rule::UnusedOption);
            if let Some(known) = &options.tools {
                about_table.extend(
                    unknown_tool::granted(&self.text, &source.tools, known).map(|f| f.about(&self.file)),
                );
            }
            joined.report.diagnostics.extend(levels.diagnose(about_table, root, options.front_end));
            let clashes = joined.add(source.judge(root, &options, is_refused), &source, &options);
            joined.report.diagnostics.extend(levels.diagnose(clashes, root, options.front_end));
        }

        let mut report = joined.finish();
        if report.skills.is_empty() && !report.has_errors() && !options.may_be_empty {
            let finding = no_skills::empty_manifest(&self.file);
            report.diagnostics.extend(levels.diagnose(vec![finding], root, options.front_end));
        }
        report
    }
}

impl InspectedSource {
    /// The caller's options, with this source's levels and trust.
    fn options(&self, callers: &Options) -> Options {
        // The source's `allow` is the narrower setting, so only the caller's `deny` overrules it.
        let is_allowed = |setting: &String| self.levels.contains(&(Level::Allow, setting.clone()));
        let kept =
            callers.levels.iter().filter(|(level, setting)| *level != Level::Warn || !is_allowed(setting));
        let has_globs = !callers.include.is_empty() || !callers.exclude.is_empty();
        let mut options = Options {
            // The author of an untrusted manifest cannot accept what the caller refuses.
            front_end: if callers.provenance.is_untrusted { callers.front_end } else { FrontEnd::Manifest },
            levels: kept.chain(&self.levels).cloned().collect(),
            may_be_empty: callers.may_be_empty
                || callers.only.is_some()
                || has_globs
                || !self.findings.is_empty(),
            untracked: None,
            ..callers.clone()
        };
        options.provenance.is_untrusted = self.is_untrusted;
        options
    }

    /// The findings about its table in the manifest `file`.
    fn findings_in(&self, file: &str, options: &Options) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        if options.only.is_none() {
            let own = Levels::new(&Options { levels: self.levels.clone(), ..Options::default() }).0;
            findings.extend(
                unused_option::check(&own, &[&self.inspection]).into_iter().map(|found| found.about(file)),
            );
        }
        findings
    }

    /// The report on its folder, with skills whose paths are from the root.
    fn judge(&mut self, root: &str, options: &Options, is_refused: bool) -> Report {
        let inspection = std::mem::take(&mut self.inspection);
        let mut report = inspection.judge(&path::join(root, &self.folder), options);
        // These were judged once for the caller, and once for the source's table.
        let is_about_options =
            |found: &Diagnostic| matches!(found.rule(), Rule::InvalidOption | Rule::UnusedOption);
        report.diagnostics.retain(|found| !is_about_options(found));
        if is_refused {
            report.rejected.extend(report.skills.drain(..).map(|skill| skill.fields.name));
        }
        for skill in &mut report.skills {
            skill.folder = path::join(&self.folder, &skill.folder);
            skill.file = path::join(&self.folder, &skill.file);
        }
        report
    }
}
