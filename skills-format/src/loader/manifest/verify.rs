//! Turns the differences between a copy and the lock into findings.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::copy::compare;
use super::{LockedSource, differences};
use crate::limits::FINDINGS;
use crate::loader::options::{Options, Scope};
use crate::loader::rules::{Fact, InspectedFolder, Inspection};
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
    let documents: HashSet<_> =
        folders.iter().filter_map(|folder| Some(folder.skill.as_ref()?.file.as_str())).collect();
    let is_read = |file: &str| match (options.scope, &options.only) {
        (Scope::Whole, None) => true,
        (Scope::Whole, Some(_)) => !concerned(folders, file).is_empty(),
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
            let owners = concerned(folders, &file);
            for folder in &mut folders[owners.clone()] {
                // Each skill gets one at least, so that none loads with a difference.
                if *count <= FINDINGS || folder.findings.iter().all(|found| found.rule != finding.rule) {
                    folder.add(finding.clone());
                }
            }
            if owners.is_empty() && *count <= FINDINGS && options.only.is_none() {
                finding.for_folder(if top == file { "" } else { top });
                findings.push(finding);
            }
        }
    }
}

/// The positions in the sorted `folders` of the skill that has `path`, or else of the skills that are below it.
fn concerned(folders: &[InspectedFolder], path: &str) -> Range<usize> {
    let position = |step| folders.binary_search_by(|folder| folder.path.as_str().cmp(step)).ok();
    if let Some(owner) = path::steps(path).chain([""]).find_map(position) {
        return owner..owner + 1;
    }
    let prefix = format!("{path}/");
    let start = folders.partition_point(|folder| folder.path < prefix);
    start..start + folders[start..].partition_point(|folder| folder.path.starts_with(&prefix))
}

/// Hashing is the slowest work of a build script, which Cargo does not optimise.
fn has_hash(copy: &dyn Tree, file: &str, expected: &str, hashes: &Memo<bool>) -> bool {
    let key = || Key::of((copy.label(), file, expected));
    hashes.get(copy, key, |copy| compare(copy, file, expected).is_none())
}
