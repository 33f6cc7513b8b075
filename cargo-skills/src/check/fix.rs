//! Applies the loader's fixes to the files on disk.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use skills_format::{DiskTree, Fix, Report, Rule, Tree, path};

use crate::{files, output};

/// A backstop, far above what the few known keys of one file can need.
const MOST_ROUNDS: usize = 64;

/// Repairs the tree at `root` until `check` finds nothing more to repair, and gives that last report.
///
/// A round makes one edit per file, because one repair can reveal the next or make it needless.
pub(super) fn repair(root: &Path, check: impl Fn() -> Report) -> Report {
    let mut failed = HashSet::new();
    let mut report = check();
    // A mistyped `--allow` may have been meant to keep what a repair would change.
    if report.diagnostics.iter().any(|diagnostic| diagnostic.rule() == Rule::InvalidOption) {
        output::note("nothing is repaired while an option is invalid");
        return report;
    }
    for _ in 0..MOST_ROUNDS {
        let mut edited = HashSet::new();
        for diagnostic in &report.diagnostics {
            let Some(fix) = Fix::of(diagnostic) else { continue };
            // A finding in one file can be repaired in another.
            let path = path::join(DiskTree::new(root).label(), fix.file());
            if edited.contains(&path) || failed.contains(&path) {
                continue;
            }
            match apply(root, fix) {
                Ok(()) => {
                    output::status(
                        "Fixed",
                        &format!("{path}: [{}] {}", diagnostic.rule(), diagnostic.message()),
                    );
                    edited.insert(path);
                }
                Err(error) => {
                    output::warning(&format!("cannot fix {path}: {error:#}"));
                    failed.insert(path);
                }
            }
        }
        if edited.is_empty() {
            break;
        }
        report = check();
    }
    report
}

fn apply(root: &Path, fix: &Fix) -> Result<()> {
    let mut file = DiskTree::new(root).root().canonicalize()?;
    // A manifest's source may be above its folder.
    for name in fix.file().split('/') {
        if name == ".." {
            file.pop();
        } else {
            file.push(name);
        }
    }
    // The real file may belong to another skill, or to another project.
    ensure!(file.canonicalize()? == file, "it is reached through a symbolic link");
    let text = fix.apply(&fs::read_to_string(&file)?).context("it changed while it was being checked")?;
    Ok(files::edit(&file, &text)?)
}
