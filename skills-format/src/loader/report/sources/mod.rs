//! Judges each source of a manifest under its own levels, and joins their skills.

mod joined;

use std::mem;

use self::joined::Joined;
use super::{Judge, Report, whole_set};
use crate::loader::options::{FrontEnd, Level, Options};
use crate::loader::rules::{Fact, Finding, InspectedManifest, InspectedSource, Inspection, Rule};
use crate::path;

impl InspectedManifest {
    /// `beside` has the findings about what lies beside the manifest, in no source.
    pub(super) fn judge(mut self, beside: Inspection, root: &str, options: &Options) -> Report {
        let callers = Judge::new(root, options);
        let inspections: Vec<_> =
            self.sources.iter().map(|source| &source.inspection).chain([&beside]).collect();
        let about_options = Fact::Options(options, &inspections).check();
        let names = whole_set(&inspections, options);
        let has_invalid_option = about_options.iter().any(|found| found.rule == Rule::InvalidOption);
        let mut joined = Joined::default();
        joined.report.diagnostics = callers.diagnose(about_options);

        for source in &mut self.sources {
            let mut options = source.options(options);
            // As for a plain folder, emptiness is only reported where no error could explain it.
            options.may_be_empty |= has_invalid_option;
            let judge = Judge::new(root, &options);
            let mut about_table = source.findings_in(&self.file, &options);
            let is_refused = judge.has_error(&about_table);
            // The skills of a refused source may be missing, and options that name them are then not at fault.
            about_table.retain(|found| !is_refused || found.rule != Rule::UnusedOption);
            about_table.extend(
                Fact::Grants { text: &self.text, tools: &source.tools, options: &options }
                    .check_in(&self.file),
            );
            joined.report.diagnostics.extend(judge.diagnose(about_table));
            source.inspection.check_needs(names.as_ref(), true);
            let clashes = joined.add(source.judge(root, &options, is_refused), source, &options);
            joined.report.diagnostics.extend(judge.diagnose(clashes));
        }
        joined.report.diagnostics.extend(callers.diagnose(beside.findings));
        callers.conclude(joined.finish(), Some(&self.file), None)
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
        let own = Options { levels: self.levels.clone(), only: options.only.clone(), ..Options::default() };
        [self.findings.clone(), Fact::Options(&own, &[&self.inspection]).check_in(file)].concat()
    }

    /// The report on its folder, with skills whose paths are from the root.
    fn judge(&mut self, root: &str, options: &Options, is_refused: bool) -> Report {
        let mut report =
            mem::take(&mut self.inspection).judge_folder(&path::join(root, &self.folder), options);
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
