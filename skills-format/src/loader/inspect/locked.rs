//! Finds the skills of a plain folder that are copies which `cargo skills add` has locked.
//!
//! This needs no reader for manifests, so that every build can tell.

use std::collections::HashMap;
use std::path::Path;

use crate::limits::LOCK_BYTES;
use crate::loader::rules::{Fact, InspectedFolder};
use crate::loader::tree::{Kind, Tree};
use crate::path::{self, LOCK_FILE, VENDOR_FOLDER};

/// Shows the rules each of `folders` that lies in a locked copy, be the lock inside `tree` or above it.
pub(super) fn check(tree: &dyn Tree, folders: &mut [InspectedFolder]) {
    let Ok(root) = tree.follow("").map(|root| root.real) else { return };
    let mut is_locked = HashMap::new();
    for folder in folders {
        let file = folder.skill.as_ref().map_or(&folder.path, |skill| &skill.file).clone();
        // A symbolic link may lead into a copy, or `vendor` may itself be one, so both paths count.
        let paths = [root.join(&file), tree.follow(&file).map(|file| file.real).unwrap_or_default()];
        let source = paths.iter().flat_map(|path| path.ancestors()).find_map(|copy| {
            let (project, source) = project_and_source(copy)?;
            let lock = || path::relative(&root, &project.join(LOCK_FILE));
            is_locked.entry(copy.to_owned()).or_insert_with(|| pins(tree, &lock(), source)).then_some(source)
        });
        for finding in source.into_iter().flat_map(|source| Fact::LockedCopy { source }.check_in(&file)) {
            folder.add(finding);
        }
    }
}

/// The two parts of a path of the form `<project>/vendor/skills/<source>`.
fn project_and_source(copy: &Path) -> Option<(&Path, &str)> {
    let vendor = copy.parent().filter(|vendor| vendor.ends_with(VENDOR_FOLDER))?;
    Some((vendor.parent()?.parent()?, copy.file_name()?.to_str()?))
}

/// Whether there is a `lock` that has a table for `source`. One that cannot be read is taken to have it.
fn pins(tree: &dyn Tree, lock: &str, source: &str) -> bool {
    let header = format!("[sources.{source}]");
    tree.follow(lock).is_ok_and(|lock| lock.kind == Kind::File)
        && tree
            .read(lock, LOCK_BYTES)
            .map_or(true, |lock| String::from_utf8_lossy(&lock.bytes).contains(&header))
}
