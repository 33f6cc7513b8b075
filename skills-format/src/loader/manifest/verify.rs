//! Turns the differences between a copy and the lock into findings.

use std::collections::{HashMap, HashSet};

use super::copy::compare;
use super::{LockedSource, differences};
use crate::limits::FINDINGS;
use crate::loader::options::{Options, Scope};
use crate::loader::rules::{Fact, Inspection};
use crate::loader::tree::{Key, Memo, Tree};
use crate::path;

/// Adds a finding for each file of `copy` that differs from the lock, to the skill that has it.
///
/// A file is hashed only if the loader reads it under `options`. The others need only be there.
pub(super) fn verify(
    copy: &dyn Tree,
    locked: &LockedSource,
    options: &Options,
    hashes: &Memo<bool>,
    inspection: &mut Inspection,
) {
    let Inspection { folders, findings, .. } = inspection;
    let concerns = |folder: &str, file: &str| {
        folder == file || path::below(folder, file).or(path::below(file, folder)).is_some()
    };
    let documents: HashSet<_> =
        folders.iter().filter_map(|folder| Some(folder.skill.as_ref()?.file.as_str())).collect();
    let is_read = |file: &str| match (options.scope, &options.only) {
        (Scope::Whole, None) => true,
        (Scope::Whole, Some(_)) => folders.iter().any(|folder| concerns(&folder.path, file)),
        (Scope::Documents, _) => documents.contains(file),
    };
    let needs_comparing =
        |file: &str| is_read(file) && !has_hash(copy, file, &locked.files[file].sha256, hashes);
    let mut counts: HashMap<String, usize> = HashMap::new();
    for (file, difference) in differences(copy, &locked.files, needs_comparing) {
        let top = file.split('/').next().unwrap_or_default();
        let count = counts.entry(top.to_owned()).or_default();
        *count += 1;
        for mut finding in Fact::Difference(&file, difference).check_in(&file) {
            let mut is_placed = false;
            for folder in folders.iter_mut().filter(|folder| concerns(&folder.path, &file)) {
                // Each skill gets one at least, so that none loads with a difference.
                if *count <= FINDINGS || folder.findings.iter().all(|found| found.rule != finding.rule) {
                    folder.add(finding.clone());
                }
                is_placed = true;
            }
            if !is_placed && *count <= FINDINGS && options.only.is_none() {
                finding.for_folder(if top == file { "" } else { top });
                findings.push(finding);
            }
        }
    }
}

/// Hashing is the slowest work of a build script, which Cargo does not optimise.
fn has_hash(copy: &dyn Tree, file: &str, expected: &str, hashes: &Memo<bool>) -> bool {
    let key = || Key::of((copy.label(), file, expected));
    hashes.get(copy, key, |copy| compare(copy, file, expected).is_none())
}
