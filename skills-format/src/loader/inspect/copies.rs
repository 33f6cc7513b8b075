//! Counts identical copies of a skill once. Installers make one for each agent.

use std::collections::HashMap;

use crate::loader::parse::CheckedSkill;
use crate::loader::rules::InspectedFolder;
use crate::loader::tree::Tree;

/// Removes from `folders` each copy of another's skill, and gives the paths of those.
pub(crate) fn remove(tree: &dyn Tree, folders: &mut Vec<InspectedFolder>) -> Vec<String> {
    let mut namesakes: HashMap<&str, Vec<(&InspectedFolder, &CheckedSkill)>> = HashMap::new();
    for folder in &*folders {
        if let Some(skill) = folder.named_skill() {
            namesakes.entry(&skill.fields.name).or_default().push((folder, skill));
        }
    }
    let mut copies = Vec::new();
    for mut group in namesakes.into_values().filter(|group| group.len() > 1) {
        // The copy to keep is not chosen by its findings, since those differ with and without a pack.
        let well_named = group.iter().position(|(folder, skill)| folder.name == skill.fields.name);
        let (_, original) = group.remove(well_named.unwrap_or(0));
        let skills = group.iter().map(|&(_, skill)| skill);
        copies
            .extend(skills.filter(|skill| is_copy(tree, skill, original)).map(|skill| skill.folder.clone()));
    }
    copies.sort();
    folders.retain(|folder| {
        folder.skill.as_ref().is_none_or(|skill| copies.binary_search(&skill.folder).is_err())
    });
    copies
}

fn is_copy(tree: &dyn Tree, a: &CheckedSkill, b: &CheckedSkill) -> bool {
    let pairs = || a.resources.iter().zip(&b.resources);
    a.source == b.source
        && a.resources.len() == b.resources.len()
        && pairs().all(|(ours, theirs)| ours.path == theirs.path && ours.size == theirs.size)
        && pairs().all(|(ours, theirs)| matches!((a.content(tree, ours), b.content(tree, theirs)), (Ok(x), Ok(y)) if x == y))
}
