//! A lock's `[skills.NAME]` entries: reads them, and gives each to its skill.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value as Json;
use toml::de::DeTable;

use super::declarations::{self, LISTS};
use super::reader::{Reader, names};
use crate::limits::FILE_BYTES;
use crate::loader::options::{Options, Scope};
use crate::loader::parse::CheckedSkill;
use crate::loader::rules::{Fact, InspectedSource};
use crate::loader::tree::{Key, Memo, Tree};
use crate::needs::{Synced, python_package};
use crate::path;

/// `None` if an installer could take anything in it for more than a package with a version and a hash.
pub(super) fn read(reader: &mut Reader<'_>, table: &DeTable<'_>) -> Option<Synced> {
    reader.refuse_others(table, &["declarations", "proposed", "requires-python", "python", "npm"]);
    let mut pairs = |key| -> Option<Vec<(String, String)>> {
        let entries = reader.entries(table, key).into_iter();
        entries
            .map(|(key, value)| Some((key.name.clone(), reader.text_of(&key.name, value, "a string")?.name)))
            .collect()
    };
    let synced = Synced {
        declarations: pairs("declarations")?,
        npm: pairs("npm")?,
        proposed: names(&reader.strings(table, "proposed")),
        requires_python: reader.string(table, "requires-python").map(|versions| versions.name),
        python: names(&reader.strings(table, "python")),
    };
    let is_sound = synced.declarations.iter().all(|(place, _)| place == LISTS || path::is_plain(place))
        && synced.requires_python.as_deref().map_or(synced.python.is_empty(), is_python_range)
        && synced.python.iter().all(|line| is_pinned_python(line))
        && synced.npm.iter().all(|(folder, entry)| is_pinned_npm(folder, entry));
    is_sound.then_some(synced)
}

/// `uv` would take anything else for the path of a program.
fn is_python_range(versions: &str) -> bool {
    versions.starts_with(">=") && versions.chars().all(|c| c.is_ascii_digit() || " .,*<>=!~".contains(c))
}

/// Whether a `line` of a requirements file is a package with its hashes, and no more.
pub fn is_pinned_python(line: &str) -> bool {
    let mut parts = line.split(" --hash=sha256:");
    let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    parts.next().is_some_and(|requirement| requirement != line && python_package(requirement).is_some())
        && parts.all(is_hash)
}

/// Whether the `entry` of an npm lock for `folder` has a hash and no address. The empty folder is the skill's own.
pub fn is_pinned_npm(folder: &str, entry: &str) -> bool {
    let Ok(Json::Object(entry)) = serde_json::from_str(entry) else { return false };
    let has = |key| entry.contains_key(key);
    let is_package = path::below("node_modules", folder).is_some() && path::is_plain(folder);
    folder.is_empty()
        || (is_package && !has("resolved") && !has("link") && (has("integrity") || has("inBundle")))
}

/// Gives each of the `entries` to the last skill of its name, which replaces any others, and compares declarations.
pub(super) fn apply(
    tree: &dyn Tree,
    entries: &BTreeMap<String, Synced>,
    options: &Options,
    hashes: &Memo<bool>,
    sources: &mut [InspectedSource],
) {
    let mut seen = HashSet::new();
    for source in sources.iter_mut().rev() {
        for folder in &mut source.inspection.folders {
            let Some(skill) = &mut folder.skill else { continue };
            let Some((name, synced)) = entries.get_key_value(&skill.fields.name) else { continue };
            if !seen.insert(name) {
                continue;
            }
            skill.fields.provenance.synced = Some(synced.clone());
            let root = path::join(&source.folder, &skill.folder);
            let place = changed_list(skill, synced).or_else(|| {
                (options.scope == Scope::Whole).then(|| changed_file(tree, &root, skill, synced, hashes))?
            });
            let facts = place.iter().map(|place| Fact::Redeclared { skill: name, place });
            let findings: Vec<_> = facts.flat_map(|fact| fact.check_in(&skill.file)).collect();
            for finding in findings {
                folder.add(finding);
            }
        }
    }
}

fn changed_list(skill: &CheckedSkill, synced: &Synced) -> Option<String> {
    let hash = declarations::hash_of_lists(&skill.fields.requires);
    let locked = synced.declarations.iter().find(|(place, _)| place == LISTS).map(|(_, hash)| hash);
    (hash.as_ref() != locked).then(|| LISTS.to_owned())
}

/// The first file of the skill in the folder `root` that declares something else than it did.
fn changed_file(
    tree: &dyn Tree,
    root: &str,
    skill: &CheckedSkill,
    synced: &Synced,
    hashes: &Memo<bool>,
) -> Option<String> {
    let locked_hashes: HashMap<_, _> =
        synced.declarations.iter().map(|(place, hash)| (place, hash)).collect();
    let present =
        skill.resources.iter().filter(|file| declarations::may_declare(&file.path, file.is_executable));
    let locked = synced.declarations.iter().map(|(place, _)| place).filter(|place| *place != LISTS);
    let unlocked = present.map(|file| &file.path).filter(|file| !locked_hashes.contains_key(file));
    let has_changed = |place: &&String| {
        let (file, expected) = (path::join(root, place), locked_hashes.get(place).copied());
        let is_same = |tree: &dyn Tree| {
            let start = tree.read(&file, FILE_BYTES).ok();
            start.and_then(|start| declarations::hash(place, &start.bytes)).as_ref() == expected
        };
        !hashes.get(tree, || Key::of(("declarations", &file, expected)), is_same)
    };
    locked.chain(unlocked).find(has_changed).cloned()
}
