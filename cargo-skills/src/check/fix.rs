//! Applies the loader's fixes to the files on disk.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use skills_format::{DiskTree, Fix, Report, Rule, Tree, path};
use tempfile::NamedTempFile;

use crate::output;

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
    replace(&file, &text)
}

/// Swaps in new content whole, so that neither a reader nor a crash can meet half a file.
fn replace(file: &Path, text: &str) -> Result<()> {
    let old = fs::metadata(file)?;
    // A rename asks only for the folder's permission.
    ensure!(!old.permissions().readonly(), "it is read-only");
    let mut new = NamedTempFile::new_in(file.parent().context("it is in no folder")?)?;
    new.write_all(text.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Keeps a container's root from taking the file over. Other users may not give files away.
        let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(file).map_err(|failure| failure.error)?;
    Ok(())
}
