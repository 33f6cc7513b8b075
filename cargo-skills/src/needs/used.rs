//! Tells the imports that take a package from those of the skill's own files.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use skills_format::needs::npm_package;
use skills_format::path;
use skills_runtime::Skill;

use super::names;

/// Many packages share each of these modules, so it takes this many parts of a name to tell which is meant.
const NAMESPACES: [(&str, usize); 5] =
    [("google.cloud", 3), ("google", 2), ("azure.storage", 3), ("azure.ai", 3), ("azure", 2)];

#[derive(Deserialize, Serialize)]
pub(crate) struct Import {
    /// The script that has it.
    pub(crate) file: String,
    /// As it is written, such as `lxml.etree`.
    pub(crate) module: String,
    /// What it takes from a Python module.
    #[serde(default)]
    pub(crate) names: Vec<String>,
    /// Whether the script goes on without it.
    pub(crate) is_optional: bool,
    /// The part of `module` that stands for a package, such as `lxml`.
    #[serde(default)]
    pub(crate) root: String,
}

pub(super) fn python(skill: &Skill, mut imports: Vec<Import>) -> Vec<Import> {
    // Each module and package of the skill, by its path with no extension.
    let files = skill.resources().filter_map(|file| file.path().strip_suffix(".py"));
    let own: HashSet<&str> = files.flat_map(with_folders).collect();
    let stems: HashSet<&str> = own.iter().map(|module| path::file_name(module)).collect();
    imports.retain(|import| {
        let top = import.module.split('.').next().unwrap_or_default();
        let script = import.file.trim_end_matches(".py");
        let beside = [path::parent(script), ""].map(|folder| path::join(folder, top));
        let is_beside = beside.iter().any(|module| module != script && own.contains(module.as_str()));
        // A script can add any folder to Python's path, but a file named as a well-known package is seldom meant.
        let is_elsewhere = stems.contains(top) && names::well_known(top).is_none();
        !is_beside && !is_elsewhere && top != "__main__"
    });
    for import in &mut imports {
        let full = format!("{}.{}", import.module, import.names.first().map_or("", String::as_str));
        let namespace = NAMESPACES.iter().find(|(namespace, _)| full.starts_with(&format!("{namespace}.")));
        let parts = full.split_terminator('.').take(namespace.map_or(1, |&(_, parts)| parts));
        import.root = parts.collect::<Vec<_>>().join(".");
    }
    imports
}

/// `file`, and the folders above it.
fn with_folders(file: &str) -> impl Iterator<Item = &str> {
    file.match_indices('/').map(|(end, _)| &file[..end]).chain([file])
}

/// A path, a URL or an alias is no valid name, so it is dropped.
pub(super) fn npm(mut imports: Vec<Import>) -> Vec<Import> {
    for import in &mut imports {
        let parts = import.module.split('/').take(if import.module.starts_with('@') { 2 } else { 1 });
        import.root = parts.collect::<Vec<_>>().join("/");
    }
    imports.retain(|import| import.root != "bun" && npm_package(&import.root).is_some());
    imports
}
