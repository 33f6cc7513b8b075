//! `skills.toml` and `skills.lock`, as a program reads them.
//!
//! `v1/` was written by the first release that had them, and `v2/` by the first that locked packages. Never change
//! them: every later release must read them.

mod ceiling;
mod grants;
mod lock;
mod needs;
mod plain;
mod sources;
mod unlisted;

use std::fs;
use std::path::Path;

use skills_runtime::{Diagnostic, Loader, SkillSet};

use crate::load::fixture::Folder;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/api/manifest/v1");

/// A copy of the sample, for a test to change.
fn sample() -> Folder {
    copy_of(SAMPLE)
}

fn copy_of(sample: &str) -> Folder {
    fn copy(sample: &str, from: &Path, to: &Folder) {
        for path in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                copy(sample, &path, to);
            } else {
                to.write(path.strip_prefix(sample).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
    let folder = Folder::new();
    copy(sample, Path::new(sample), &folder);
    folder
}

#[track_caller]
fn edit(folder: &Folder, file: &str, old: &str, new: &str) {
    let text = folder.read(file);
    assert!(text.contains(old), "{text}");
    folder.write(file, text.replacen(old, new, 1));
}

#[track_caller]
fn load(folder: &Folder) -> SkillSet {
    Loader::new().load(folder.join("skills.toml")).unwrap().0
}

#[track_caller]
fn errors(folder: &Folder) -> Vec<Diagnostic> {
    Loader::new().load(folder.join("skills.toml")).unwrap_err().diagnostics().to_vec()
}

#[test]
fn version_1_is_read_whole() {
    let (set, warnings) =
        Loader::new().tools(["lookup_invoice"]).load(format!("{SAMPLE}/skills.toml")).unwrap();
    assert_eq!(warnings, []);
    let facts = set.iter().map(|skill| {
        let origin = skill.origin().map(|from| (from.name(), from.url(), from.commit().map(str::len)));
        (skill.name(), skill.is_trusted(), origin)
    });
    let office = Some(("office", "https://example.com/acme/office", Some(40)));
    let tides = Some(("tides", "tides.skill", None));
    let expected =
        [("billing", true, None), ("pdf", false, office), ("tides", false, tides), ("xlsx", false, office)];
    assert_eq!(facts.collect::<Vec<_>>(), expected);
    // The file has no mode bit and no `#!`.
    assert!(set.find("pdf").unwrap().resource("scripts/fill.sh").unwrap().is_executable());
}
