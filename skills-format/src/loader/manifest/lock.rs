//! Reads a lock.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use toml::de::DeTable;

use super::reader::{Reader, UPSTREAM_KEYS, Value, names};
use super::{Invalid, Reference, Source, Upstream, synced};
use crate::loader::parse::Mention;
use crate::loader::rules::{Finding, code};
use crate::needs::Synced;
use crate::path;

const RESTORE: &str =
    "restore the file from version control, or delete it and run `cargo skills update --force`";

/// What was fetched for each source of a manifest, and which packages were chosen for each skill.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lock {
    /// By the source's name.
    pub sources: BTreeMap<String, LockedSource>,
    /// By the skill's name. New in version 2.
    pub skills: BTreeMap<String, Synced>,
    /// That of the file that was read.
    pub(super) version: i64,
}

/// What was fetched for one source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LockedSource {
    /// Where from, without credentials.
    pub upstream: Upstream,
    /// The commit's full id. An archive has none.
    pub commit: Option<String>,
    /// Whether all the skills were asked for.
    pub has_all_skills: bool,
    /// The source's `include` at the time. What it left out was not copied.
    pub include: Vec<String>,
    /// The source's `exclude` at the time.
    pub exclude: Vec<String>,
    /// For each skill's folder in the copy, its folder upstream.
    pub folders: BTreeMap<String, String>,
    /// By their paths in the copy.
    pub files: BTreeMap<String, LockedFile>,
}

/// One file of a copy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LockedFile {
    /// The [`sha256`] of its content.
    pub sha256: String,
    /// Whether its mode upstream lets it be run.
    pub is_executable: bool,
}

/// The SHA-256 of `bytes`, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

impl Lock {
    /// The version of the format.
    pub const VERSION: i64 = 2;

    /// Reads `text`, which diagnostics show as `file`.
    ///
    /// # Errors
    /// One for each mistake in it.
    pub fn parse(file: &str, text: &str) -> Result<Self, Invalid> {
        Self::read(file, text).map_err(Invalid::new)
    }

    pub(super) fn read(file: &str, text: &str) -> Result<Self, Vec<Finding>> {
        let (mut reader, top) = Reader::open(file, text, Self::VERSION)?;
        reader.refuse_others(&top, &["skills", "sources", "version"]);
        if !top.contains_key("version") {
            reader.report(0..0, "the lock has no `version`", RESTORE);
        }
        let mut sources = BTreeMap::new();
        for (name, value) in reader.entries(&top, "sources") {
            let source = reader.table(&name.name, value).and_then(|table| source(&mut reader, table));
            let source = source.filter(|_| Source::is_name(&name.name));
            sources.extend(sound(&mut reader, name, source));
        }
        let mut skills = BTreeMap::new();
        for (name, value) in reader.entries(&top, "skills") {
            let skill = reader.table(&name.name, value).and_then(|table| synced::read(&mut reader, table));
            skills.extend(sound(&mut reader, name, skill));
        }
        let version = reader.version;
        reader.finish(Self { sources, skills, version })
    }
}

impl LockedSource {
    /// The key of `source` that asks for something other than what was fetched, if any does.
    pub fn outdated_key(&self, source: &Source) -> Option<&'static str> {
        let Some(asked) = source.upstream() else { return Some("path") };
        let mut fetched = self.upstream.clone();
        if let (Some(Reference::Rev(rev)), Some(commit)) = (&asked.reference, &self.commit)
            && rev.len() >= 7
            && commit.starts_with(rev)
        {
            fetched.reference.clone_from(&asked.reference);
        }
        let (asked, fetched) = (asked.entries(), fetched.entries());
        let differs = |entry: &&(_, _)| !asked.contains(entry) || !fetched.contains(entry);
        if let Some(&(key, _)) = asked.iter().chain(&fetched).find(differs) {
            return Some(key);
        }

        let is_subset = |some: &[String], all: &[String]| some.iter().all(|glob| all.contains(glob));
        let has = |name: &String| self.folders.contains_key(name);
        if !self.has_all_skills && !source.skills.as_ref().is_some_and(|names| names.iter().all(has)) {
            Some("skills")
        } else if !self.include.is_empty()
            && (source.include.is_empty() || !is_subset(&source.include, &self.include))
        {
            Some("include")
        } else {
            (!is_subset(&self.exclude, &source.exclude)).then_some("exclude")
        }
    }
}

fn source(reader: &mut Reader<'_>, table: &DeTable<'_>) -> Option<LockedSource> {
    let own_keys = ["commit", "all-skills", "include", "exclude", "folders", "files"];
    reader.refuse_others(table, &[UPSTREAM_KEYS, own_keys].concat());
    let (key, url) = reader.one_of(table, ["path", "git", "archive"])?;
    let commit = reader.string(table, "commit").map(|commit| commit.name);
    if commit.as_ref().is_some_and(|id| is_hex(id, 40) || is_hex(id, 64)) != (key == "git") {
        return None;
    }

    // These paths decide what `cargo skills fetch` writes.
    let (mut folders, mut files) = (BTreeMap::new(), BTreeMap::new());
    for (name, value) in reader.entries(table, "folders") {
        let folder = reader.text_of(&name.name, value, "a string").map(|folder| folder.name);
        let folder = folder.filter(|_| path::is_plain_name(&name.name));
        folders.extend(sound(reader, name, folder));
    }
    for (name, value) in reader.entries(table, "files") {
        let file = file(reader, &name.name, value).filter(|_| path::is_plain(&name.name));
        files.extend(sound(reader, name, file));
    }
    Some(LockedSource {
        upstream: reader.upstream(table, key, url.name),
        commit,
        has_all_skills: reader.flag(table, "all-skills").unwrap_or_default(),
        include: names(&reader.strings(table, "include")),
        exclude: names(&reader.strings(table, "exclude")),
        folders,
        files,
    })
}

fn file(reader: &mut Reader<'_>, path: &str, value: &Value<'_>) -> Option<LockedFile> {
    let table = reader.table(path, value)?;
    reader.refuse_others(table, &["sha256", "executable"]);
    let sha256 = reader.string(table, "sha256").map(|hash| hash.name).filter(|hash| is_hex(hash, 64))?;
    Some(LockedFile { sha256, is_executable: reader.flag(table, "executable").unwrap_or_default() })
}

/// The name in `key` with its `value`. If the value could not be read, reports the entry as damaged.
fn sound<T>(reader: &mut Reader<'_>, key: Mention, value: Option<T>) -> Option<(String, T)> {
    if value.is_none() {
        reader.report(key.span, &format!("the entry for {} is damaged", code(&key.name)), RESTORE);
    }
    Some((key.name, value?))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
