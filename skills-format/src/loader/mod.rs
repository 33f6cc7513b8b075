//! The one loader, in stages. Each uses only those above it:
//!
//! 1. [`options`]: what the user asked for.
//! 2. [`tree`]: files, on disk or in memory.
//! 3. [`scan`]: skill folders and their files, and notes on what was odd on the way.
//! 4. [`parse`]: a `SKILL.md` as fields and Markdown with positions, or a plain error.
//! 5. [`rules`]: findings from those facts.
//! 6. [`inspect`](mod@inspect): runs the three stages above over a tree.
//! 7. [`report`]: applies the levels, and words each finding for a front end.
//! 8. `manifest`: reads a manifest and its lock, and inspects each source.

mod inspect;
#[cfg(feature = "manifest")]
pub mod manifest;
mod options;
mod parse;
mod report;
mod rules;
mod scan;
mod tree;

use std::path::PathBuf;

pub(crate) use inspect::{Cache, parallel};
pub use options::{FrontEnd, Level, Options, Scope, Untracked};
pub use parse::{CheckedResource, CheckedSkill, Fix};
pub(crate) use parse::{Mention, Mentions, Position};
pub use report::{Diagnostic, Report, Severity, is_unprintable, printable};
pub(crate) use rules::{Finding, InspectedManifest, InspectedSource, Levels, Part, Phrase, Place};
pub use rules::{InspectedFolder, Inspection, Rule, UnknownRule};
pub use tree::{DiskTree, Entry, FileStart, Kind, MemoryTree, Stamp, Target, Tree};
pub(crate) use tree::{Key, Memo, Remembered};

/// Finds, reads and checks the skills in `tree`.
pub fn check(tree: &dyn Tree, options: &Options) -> Report {
    conclude(inspect(tree, options), tree, options)
}

/// The report on an `inspection` of `tree`, be it new or from a pack. Git is asked now, if `options` say so.
pub(crate) fn conclude(mut inspection: Inspection, tree: &dyn Tree, options: &Options) -> Report {
    if !options.asks_git {
        return inspection.judge(tree.label(), options);
    }
    let (ignored, pattern_files) = inspect::ignored::check(tree, &mut inspection);
    let mut report = inspection.judge(tree.label(), options);
    // Nearly every git command writes the index, so it counts only while there is a finding for `git add` to mend.
    if report.diagnostics.iter().any(|found| found.rule() == Rule::IgnoredFile) {
        report.git_inputs.extend(ignored.indexes());
    }
    report.git_inputs.extend(pattern_files);
    report
}

/// Finds and reads the skills in `tree`. This is the half of [`check`] that reads files.
///
/// The levels in `options` only decide what is looked at: the findings of an allowed rule may be left out, and a
/// link out of the tree is followed unless `symlink-escape` is an error.
pub fn inspect(tree: &dyn Tree, options: &Options) -> Inspection {
    inspect_with(tree, options, &Cache::default())
}

/// The same inspection, for which a skill is read only if `cache` has nothing on it that still holds.
pub(crate) fn inspect_with(tree: &dyn Tree, options: &Options, cache: &Cache) -> Inspection {
    match tree.manifest() {
        None => inspect::inspect_folder(tree, options, cache),
        #[cfg(feature = "manifest")]
        Some(file) => manifest::inspect(tree, file, options, cache),
        #[cfg(not(feature = "manifest"))]
        Some(file) => {
            let message = "this build cannot read a manifest";
            let help = "turn on the feature `manifest`: of `skills-build` for the macro, and of `skills-runtime` for `Loader`";
            Inspection::stopped_by(rules::Fact::Mistake { message, help }.check_in(file))
        }
    }
}

impl DiskTree {
    /// The files and folders in which a change can change the skills, whether or not they exist.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let Some(file) = self.manifest() else { return vec![self.root().to_owned()] };
        let inputs = [file.to_owned()].into_iter();
        #[cfg(feature = "manifest")]
        let inputs = inputs.chain(manifest::inputs(self, file));
        inputs.map(|path| self.root().join(path)).collect()
    }
}
