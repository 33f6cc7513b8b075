//! Compares the copy of a fetched source with the lock.

use std::collections::BTreeMap;

use super::{Difference, LockedFile, sha256};
use crate::limits::{FILE_BYTES, TREE_DEPTH};
use crate::loader::inspect::parallel;
use crate::loader::scan;
use crate::loader::tree::{Kind, Tree};

/// Tells git to keep the line ends of a copy. It is not locked, since `cargo package` may leave it out.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// The paths at which `copy` differs from the `locked` files, sorted. What the loader leaves out does not count.
///
/// Only the files for which `is_read` holds are opened.
pub fn differences(
    copy: &dyn Tree,
    locked: &BTreeMap<String, LockedFile>,
    is_read: impl Fn(&str) -> bool + Sync,
) -> Vec<(String, Difference)> {
    let mut present = BTreeMap::new();
    list(copy, "", &mut present);
    present.remove(ATTRIBUTES_FILE);

    let changed = parallel::map(&Vec::from_iter(locked), |&(path, file)| match present.get(path) {
        None => Some(Difference::Missing),
        Some(Kind::File) if is_read(path) => compare(copy, path, &file.sha256),
        Some(Kind::File) => None,
        Some(_) => Some(Difference::Edited),
    });
    let changed = locked.keys().zip(changed).filter_map(|(path, change)| Some((path.clone(), change?)));
    let added = present.into_keys().filter(|path| !locked.contains_key(path));
    let mut differences: Vec<_> = changed.chain(added.map(|path| (path, Difference::Added))).collect();
    differences.sort_by(|a, b| a.0.cmp(&b.0));
    differences
}

/// Adds all that is below `folder` but the folders themselves. No link is followed.
fn list(copy: &dyn Tree, folder: &str, found: &mut BTreeMap<String, Kind>) {
    for child in scan::entries(copy, folder).unwrap_or_default() {
        if child.kind == Kind::Folder && child.path.matches('/').count() < TREE_DEPTH {
            list(copy, &child.path, found);
        } else {
            found.insert(child.path, child.kind);
        }
    }
}

pub(super) fn compare(copy: &dyn Tree, path: &str, expected: &str) -> Option<Difference> {
    let Some(file) = copy.read(path, FILE_BYTES).ok().filter(|file| file.size <= FILE_BYTES) else {
        return Some(Difference::Edited);
    };
    if sha256(&file.bytes) == expected {
        return None;
    }
    let has_same_lines = str::from_utf8(&file.bytes).is_ok_and(|text| {
        let with_lf = text.replace("\r\n", "\n");
        [with_lf.replace('\n', "\r\n"), with_lf].iter().any(|other| sha256(other.as_bytes()) == expected)
    });
    Some(if has_same_lines { Difference::LineEnds } else { Difference::Edited })
}
