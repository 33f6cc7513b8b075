//! Counts identical copies of a skill once. Installers make one for each agent.

use std::collections::HashMap;

use super::inspection::InspectedFolder;
use super::options::Level;
use super::skill::CheckedSkill;
use super::tree::Tree;

/// Removes from `folders` each copy of another's skill, and gives the paths of those.
pub(crate) fn remove(tree: &dyn Tree, folders: &mut Vec<InspectedFolder>) -> Vec<String> {
    let mut namesakes: HashMap<&str, Vec<(&InspectedFolder, &CheckedSkill)>> = HashMap::new();
    for folder in &*folders {
        if let Some(skill) = folder.skill.as_ref().filter(|skill| skill.name_span.is_some()) {
            namesakes.entry(&skill.fields.name).or_default().push((folder, skill));
        }
    }
    let mut copies = Vec::new();
    for mut group in namesakes.into_values().filter(|group| group.len() > 1) {
        // The same bytes can be wrong in one place only, as in a folder of another name.
        group.sort_by_key(|(folder, _)| {
            folder.findings.iter().any(|found| found.rule.default_level() >= Level::Deny)
        });
        let (_, original) = group[0];
        let skills = group[1..].iter().map(|&(_, skill)| skill);
        copies
            .extend(skills.filter(|skill| is_copy(tree, skill, original)).map(|skill| skill.folder.clone()));
    }
    copies.sort_unstable();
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
        && pairs().all(
            |(ours, theirs)| matches!((a.read(tree, ours), b.read(tree, theirs)), (Ok(x), Ok(y)) if x == y),
        )
}
