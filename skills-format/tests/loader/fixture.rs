//! Trees of skills in temporary folders, and short forms of what the loader says about them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use skills_format::{CheckedSkill, Diagnostic, DiskTree, Options, Report, check};
use tempfile::TempDir;

/// What [`found`] gives for a clean tree.
pub(crate) const NOTHING: [&str; 0] = [];

/// A tree whose root, shown as `skills`, has a private folder around it.
pub(crate) struct Fixture(TempDir);

impl Fixture {
    pub(crate) fn new() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        fs::create_dir(fixture.root()).unwrap();
        fixture
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.0.path().join("skills")
    }

    /// Where `path` is on disk, once the folders that lead to it are made.
    pub(crate) fn prepare(&self, path: &str) -> PathBuf {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.prepare(path), bytes).unwrap();
        self
    }

    /// Adds a file of zeros that takes no room on disk.
    pub(crate) fn sparse(self, path: &str, size: u64) -> Self {
        File::create(self.prepare(path)).unwrap().set_len(size).unwrap();
        self
    }

    /// Adds a valid skill, named after `folder`.
    pub(crate) fn skill(self, folder: &str) -> Self {
        let name = folder.rsplit('/').next().unwrap();
        self.file(&format!("{folder}/SKILL.md"), source(name, "", "Do it."))
    }

    pub(crate) fn check(&self) -> Report {
        self.check_with(&Options::default())
    }

    pub(crate) fn check_with(&self, options: &Options) -> Report {
        check(&DiskTree::shown_as(&self.root(), Path::new("skills")), options)
    }

    /// Checks with `folder` as the root.
    pub(crate) fn check_at(&self, folder: &str) -> Report {
        let label = Path::new("skills").join(folder);
        check(&DiskTree::shown_as(&self.root().join(folder), &label), &Options::default())
    }
}

/// A `SKILL.md` whose `fields`, each ending in a newline, start on line 4.
pub(crate) fn source(name: &str, fields: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Does a thing.\n{fields}---\n{body}\n")
}

/// A tree of one skill, `a`, with this text.
pub(crate) fn with_text(text: impl AsRef<[u8]>) -> Fixture {
    Fixture::new().file("a/SKILL.md", text)
}

/// The skill `a`, with more fields from line 4.
pub(crate) fn with_fields(fields: &str) -> Fixture {
    with_text(source("a", &format!("{fields}\n"), "Do it."))
}

/// The skill `a`, with this YAML for its description at 3:14.
pub(crate) fn with_description(yaml: &str) -> Fixture {
    with_text(format!("---\nname: a\ndescription: {yaml}\n---\n"))
}

/// The skill `a`, with instructions from line 5.
pub(crate) fn with_body(body: &str) -> Fixture {
    with_text(source("a", "", body))
}

/// Each diagnostic as `rule path:line:column`, with the path from the root.
pub(crate) fn found(report: &Report) -> Vec<String> {
    let brief = |diagnostic: &Diagnostic| {
        let path = diagnostic.path().unwrap_or_default().trim_start_matches("skills/");
        let position = diagnostic.line().zip(diagnostic.column());
        let position = position.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        format!("{} {path}{position}", diagnostic.rule()).trim_end().to_owned()
    };
    report.diagnostics.iter().map(brief).collect()
}

/// The one skill of a tree that must be clean.
#[track_caller]
pub(crate) fn loaded(fixture: &Fixture) -> CheckedSkill {
    let mut report = fixture.check();
    assert_eq!(found(&report), NOTHING);
    assert_eq!(report.skills.len(), 1);
    report.skills.remove(0)
}

/// The help of a report's one diagnostic, less the offer to allow it.
#[track_caller]
pub(crate) fn help(report: &Report) -> &str {
    assert_eq!(report.diagnostics.len(), 1, "{:?}", found(report));
    report.diagnostics[0].help().split(", or accept it").next().unwrap()
}

pub(crate) fn names(report: &Report) -> Vec<&str> {
    report.skills.iter().map(|skill| skill.fields.name.as_str()).collect()
}

pub(crate) fn paths(skill: &CheckedSkill) -> Vec<&str> {
    skill.resources.iter().map(|resource| resource.path.as_str()).collect()
}

pub(crate) fn instructions(skill: &CheckedSkill) -> &str {
    skill.fields.instructions.as_deref().unwrap_or(&skill.source[skill.body.clone()])
}

pub(crate) fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}
