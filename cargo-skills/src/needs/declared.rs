//! The packages that a skill declares, wherever it does.

use std::collections::BTreeMap;

use serde_json::Value;
use skills_format::manifest::declarations::{self, LISTS};
use skills_format::needs::{npm_package, python_package};
use skills_format::path;
use skills_format::text::BYTE_ORDER_MARK;
use skills_runtime::{Requires, Skill};
use toml_edit::{DocumentMut, Item};

use super::names;
use super::propose::Proposal;
use super::readers::List;

/// How a remark names the frontmatter and the skill's table.
const IN_LISTS: &str = "`requires`";

/// A package in the lists overrules the same in a file, so the user can correct a fetched skill.
///
/// Only names and versions are kept, so nothing here can be taken for an installer's option.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    /// The frontmatter's lists, with those of the skill's table.
    lists: Requires,
    /// The hash of each file that declares something.
    files: BTreeMap<String, String>,
    /// As they are written, such as `pillow>=10`.
    pub(crate) python: Vec<String>,
    /// Each `requires-python`.
    pub(crate) python_versions: Vec<String>,
    /// The versions of each package. The first place to name one decides.
    pub(crate) npm: BTreeMap<String, String>,
    /// What was left out, each as a sentence.
    pub(crate) remarks: Vec<String>,
}

impl Declared {
    pub(super) fn of(skill: &Skill, lists: &BTreeMap<String, List>) -> Self {
        let mut declared = Self::default();
        skill.requires().python.iter().for_each(|entry| declared.list_python(entry));
        skill.requires().npm.iter().for_each(|entry| declared.list_npm(entry));
        for file in skill.resources() {
            let place = file.path();
            let is_read = lists.contains_key(place) || declarations::may_declare(place, file.is_executable());
            let Some(hash) = is_read.then(|| declarations::hash(place, file.bytes())).flatten() else {
                continue;
            };
            declared.files.insert(place.to_owned(), hash);
            let text = String::from_utf8_lossy(file.bytes());
            let text = text.trim_start_matches(BYTE_ORDER_MARK);
            match (lists.get(place), path::file_name(place)) {
                (Some(list), _) => {
                    list.requirements.iter().for_each(|entry| declared.add_python(place, entry));
                    list.others.iter().for_each(|line| declared.leave(place, line));
                }
                (None, "package.json") => declared.read_json(place, text),
                (None, "pyproject.toml") => declared.read_toml(place, text, Some("project")),
                (None, _) => {
                    declared.read_toml(place, &declarations::script_block(text).unwrap_or_default(), None);
                }
            }
        }
        let settings =
            skill.resources().filter(|file| ["uv.toml", ".npmrc"].contains(&path::file_name(file.path())));
        declared.remarks.extend(settings.map(|file| format!("{} is not followed", file.path())));
        declared
    }

    /// Takes in `proposal`, as if it were at the end of its list in the skill's table.
    pub(crate) fn accept(&mut self, Proposal { list, entry, .. }: &Proposal) {
        match *list {
            "python" if !self.lists.python.contains(entry) => self.list_python(entry),
            "npm" if !self.lists.npm.contains(entry) => self.list_npm(entry),
            _ => {}
        }
    }

    fn list_python(&mut self, entry: &str) {
        self.lists.python.push(entry.to_owned());
        self.add_python(IN_LISTS, entry);
    }

    fn list_npm(&mut self, entry: &str) {
        self.lists.npm.push(entry.to_owned());
        self.add_npm(IN_LISTS, entry);
    }

    /// What the lock keeps to tell that a declaration has changed.
    pub(crate) fn hashes(&self) -> Vec<(String, String)> {
        let mut hashes = self.files.clone();
        hashes.extend(declarations::hash_of_lists(&self.lists).map(|hash| (LISTS.to_owned(), hash)));
        hashes.into_iter().collect()
    }

    fn read_toml(&mut self, place: &str, text: &str, key: Option<&str>) {
        let document = match text.parse::<DocumentMut>() {
            Ok(document) => document,
            Err(error) => {
                return self.remarks.push(format!("{place} has no valid TOML: {}", error.message()));
            }
        };
        if document.get("tool").and_then(|tool| tool.get("uv")).is_some() {
            self.remarks.push(format!("`tool.uv` in {place} is not followed"));
        }
        let table = key.map_or(Some(document.as_item()), |key| document.get(key));
        let get = |key| table.and_then(|table| table.get(key));
        for entry in get("dependencies").and_then(Item::as_array).into_iter().flatten() {
            self.add_python(place, entry.as_str().unwrap_or_default().trim());
        }
        if let Some(versions) = get("requires-python").and_then(Item::as_str) {
            let is_range = versions.starts_with(['<', '>', '=', '!', '~'])
                && versions.chars().all(|c| c.is_ascii_digit() || " .,*<>=!~".contains(c));
            if is_range {
                self.python_versions.push(versions.to_owned());
            } else {
                self.leave(place, versions);
            }
        }
    }

    fn read_json(&mut self, place: &str, text: &str) {
        let manifest = match text.parse::<Value>() {
            Ok(manifest) => manifest,
            Err(error) => return self.remarks.push(format!("{place} is not JSON: {error}")),
        };
        for (name, versions) in manifest["dependencies"].as_object().into_iter().flatten() {
            self.add_npm(place, &format!("{name}@{}", versions.as_str().unwrap_or_default()));
        }
    }

    fn add_python(&mut self, place: &str, entry: &str) {
        let name_of = |entry: &str| python_package(entry).map(names::normalized);
        let Some(name) = name_of(entry) else { return self.leave(place, entry) };
        let is_overruled = place != IN_LISTS
            && self.lists.python.iter().any(|listed| name_of(listed).as_ref() == Some(&name));
        if !is_overruled && !self.python.iter().any(|known| known == entry) {
            self.python.push(entry.to_owned());
        }
    }

    fn add_npm(&mut self, place: &str, entry: &str) {
        match npm_package(entry) {
            Some((name, versions)) => {
                self.npm.entry(name.to_owned()).or_insert_with(|| versions.to_owned());
            }
            None => self.leave(place, entry),
        }
    }

    fn leave(&mut self, place: &str, entry: &str) {
        let entry = skills_format::manifest::credentials::masked(entry);
        self.remarks.push(format!("`{entry}` in {place} is not followed: only names and versions are"));
    }
}
