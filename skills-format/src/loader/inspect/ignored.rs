//! Shows the rules which files of each skill git ignores.
//!
//! This is no part of what a pack stores, since `git add` changes the answer without touching the tree.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::loader::rules::{Fact, InspectedFolder, Inspection};
use crate::loader::scan::git::{self, Ignored};
use crate::loader::tree::Tree;
use crate::path;

/// Asks git about the skills of `inspection`, which was made of `tree` on disk, and adds the findings.
///
/// Gives git's answer, and the files above the skills that say what is ignored.
pub(crate) fn check(tree: &dyn Tree, inspection: &mut Inspection) -> (Ignored, BTreeSet<PathBuf>) {
    let sources = inspection.manifest.iter_mut().flat_map(|manifest| &mut manifest.sources);
    // The lock vouches for every file of a fetched source.
    let own = sources.filter(|source| !source.is_locked);
    let own = own.map(|source| (source.folder.as_str(), &mut source.inspection.folders));
    let roots = own.chain([("", &mut inspection.folders)]).filter(|(_, folders)| !folders.is_empty());

    let real = |path: &str| tree.follow(path).ok().map(|target| target.real);
    let (mut asked, mut real_paths, mut above) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (root, folders) in roots {
        let Some(real_root) = real(root) else { continue };
        // Git reads this from its index, while it has to search the disk for what it ignores.
        let tracked = git::tracked(&real_root);
        above.insert(real_root);
        for folder in folders.iter_mut().filter(|folder| has_untracked_resource(folder, &tracked)) {
            if let Some(real_path) = real(&path::join(root, &folder.path)) {
                above.extend(real_path.parent().map(PathBuf::from));
                real_paths.push(real_path);
                asked.push(folder);
            }
        }
    }

    let ignored = Ignored::below(&real_paths);
    for (folder, paths) in asked.into_iter().zip(&ignored.paths).filter(|(_, paths)| !paths.is_empty()) {
        let findings = folder.skill.as_ref().map(|skill| Fact::Ignored { skill, paths }.check());
        findings.into_iter().flatten().for_each(|finding| folder.add(finding));
    }
    (ignored, above.iter().flat_map(|folder| git::pattern_files(folder)).collect())
}

fn has_untracked_resource(folder: &InspectedFolder, tracked: &[String]) -> bool {
    let mut resources = folder.skill.iter().flat_map(|skill| &skill.resources);
    resources.any(|file| tracked.binary_search(&path::join(&folder.path, &file.path)).is_err())
}
