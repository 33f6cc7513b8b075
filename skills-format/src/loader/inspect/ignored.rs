//! Shows the rules which files of each skill git ignores.
//!
//! This is no part of what a pack stores, since `git add` changes the answer without touching the tree.

use crate::loader::rules::{Fact, InspectedFolder, Inspection};
use crate::loader::scan::Ignored;
use crate::loader::tree::Tree;
use crate::path;

/// Asks git about the skills of `inspection`, which was made of `tree` on disk, and adds the findings.
pub(crate) fn check(tree: &dyn Tree, inspection: &mut Inspection) -> Ignored {
    let mut folders: Vec<(&str, &mut InspectedFolder)> = Vec::new();
    folders.extend(inspection.folders.iter_mut().map(|folder| ("", folder)));
    let sources = inspection.manifest.iter_mut().flat_map(|manifest| &mut manifest.sources);
    // The lock vouches for every file of a fetched source.
    for source in sources.filter(|source| !source.is_locked) {
        folders.extend(source.inspection.folders.iter_mut().map(|folder| (source.folder.as_str(), folder)));
    }
    folders.retain(|(_, folder)| folder.skill.as_ref().is_some_and(|skill| !skill.resources.is_empty()));
    let (folders, real_paths): (Vec<_>, Vec<_>) = folders
        .into_iter()
        .filter_map(|(source, folder)| {
            let real = tree.follow(&path::join(source, &folder.path)).ok()?.real;
            Some((folder, real))
        })
        .unzip();

    let ignored = Ignored::below(&real_paths);
    for (folder, paths) in folders.into_iter().zip(&ignored.paths).filter(|(_, paths)| !paths.is_empty()) {
        let findings = folder.skill.as_ref().map(|skill| Fact::Ignored { skill, paths }.check());
        findings.into_iter().flatten().for_each(|finding| folder.add(finding));
    }
    ignored
}
