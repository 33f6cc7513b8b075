//! Reads a manifest.

use std::collections::HashSet;
use std::mem;

use toml::de::DeTable;

use super::reader::{Reader, UPSTREAM_KEYS, names};
use super::source::Spans;
use super::{Location, Manifest, SkillTable, Source};
use crate::limits::{SKILL_TABLES, SOURCES};
use crate::loader::options::{Level, Options};
use crate::loader::parse::Mention;
use crate::loader::rules::{Fact, Finding, code};

const OPTION_KEYS: [&str; 10] =
    ["skills", "include", "exclude", "allow", "warn", "deny", "lenient", "trusted", "tools", "overrides"];

pub(super) fn manifest(file: &str, text: &str) -> Result<Manifest, Vec<Finding>> {
    let (mut reader, top) = Reader::open(file, text, Manifest::VERSION)?;
    reader.refuse_others(&top, &["skills", "sources", "version"]);
    let (mut sources, mut folders) = (Vec::new(), HashSet::new());
    for (name, value) in reader.entries(&top, "sources") {
        let span = name.span.clone();
        if folders.len() == SOURCES {
            reader.report(span, &format!("there are more than {SOURCES} sources"), "use several manifests");
            break;
        } else if !Source::is_name(&name.name) {
            let message = format!("{} cannot name a source", code(&name.name));
            reader.report(span, &message, "use up to 64 ASCII letters, digits, `-` and `_`");
        } else if !folders.insert(name.name.to_ascii_lowercase()) {
            let message = format!("{} differs only in case from another source", code(&name.name));
            reader.report(span, &message, "rename it");
        }
        let table = reader.table(&name.name, value);
        sources.extend(table.and_then(|table| source(&mut reader, name, table)));
    }
    let mut skills = Vec::new();
    for (name, value) in reader.entries(&top, "skills") {
        if skills.len() == SKILL_TABLES {
            let message = format!("more than {SKILL_TABLES} skills have a table");
            reader.report(name.span, &message, "use several manifests");
            break;
        }
        let table = reader.table(&name.name, value);
        skills.extend(table.map(|table| SkillTable::read(&mut reader, name, table)));
    }
    let text = mem::take(&mut reader.text);
    reader.finish(Manifest { sources, skills, text })
}

fn source(reader: &mut Reader<'_>, name: Mention, table: &DeTable<'_>) -> Option<Source> {
    const LOCATION_KEYS: [&str; 3] = ["path", "git", "archive"];
    let is_fetched = table.contains_key("git") || table.contains_key("archive");
    let upstream_keys = if is_fetched || !table.contains_key("path") { &UPSTREAM_KEYS[..] } else { &[] };
    reader.refuse_others(table, &[&["path"], upstream_keys, &OPTION_KEYS].concat());
    if !LOCATION_KEYS.iter().any(|&key| table.contains_key(key)) {
        let message = format!("the source {} does not say where its skills are", code(&name.name));
        reader.report(name.span, &message, "add `path`, `git` or `archive`");
    }

    let (key, Mention { name: written, span }) = reader.one_of(table, LOCATION_KEYS)?;
    let location = match key {
        "path" => Location::Path(written),
        _ => Location::Fetched(reader.upstream(table, key, written)),
    };
    let spans = Spans {
        location: span,
        skills: reader.strings(table, "skills"),
        tools: reader.strings(table, "tools"),
    };
    let defaults = Source::new(name.name, location);
    Some(Source {
        skills: table.contains_key("skills").then(|| names(&spans.skills)),
        include: globs(reader, table, "include"),
        exclude: globs(reader, table, "exclude"),
        levels: levels(reader, table),
        lenient: reader.flag(table, "lenient").unwrap_or_default(),
        is_trusted: reader.flag(table, "trusted").unwrap_or(defaults.is_trusted),
        tools: names(&spans.tools),
        overrides: reader.flag(table, "overrides").unwrap_or_default(),
        spans,
        ..defaults
    })
}

fn globs(reader: &mut Reader<'_>, table: &DeTable<'_>, key: &str) -> Vec<String> {
    let globs = reader.strings(table, key);
    for Mention { name, span } in &globs {
        reader.check(span.clone(), Fact::Glob(name));
    }
    names(&globs)
}

fn levels(reader: &mut Reader<'_>, table: &DeTable<'_>) -> Vec<(Level, String)> {
    let mut levels = Vec::new();
    for (level, key) in [(Level::Allow, "allow"), (Level::Warn, "warn"), (Level::Deny, "deny")] {
        for Mention { name, span } in reader.strings(table, key) {
            let mut alone = Options { levels: vec![(level, name)], ..Options::default() };
            reader.check(span, Fact::Options(&alone, &[]));
            levels.append(&mut alone.levels);
        }
    }
    levels
}
