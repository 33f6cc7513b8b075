//! Files that git ignores.

use std::path::Path;
use std::process::Command;

use skills_format::{DiskTree, Options, check};

use crate::fixture::{Fixture, NOTHING, found};

fn git(folder: &Path, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").args(arguments).current_dir(folder);
    assert!(git.output().unwrap().status.success(), "{arguments:?}");
}

/// A repository around the root that ignores `patterns`, with the skill `a`.
fn repository(patterns: &str) -> Fixture {
    let fixture = Fixture::new().skill("a").file("../.gitignore", patterns);
    git(&fixture.root(), &["init", ".."]);
    fixture
}

fn asking() -> Options {
    Options { asks_git: true, ..Options::default() }
}

fn found_in(fixture: &Fixture) -> Vec<String> {
    found(&fixture.check_with(&asking()))
}

#[test]
fn an_ignored_file_is_an_error_until_it_is_tracked() {
    let fixture = repository("*.log\nout/\n").file("a/é [1].log", "").file("a/out/x", "").file("a/kept", "");
    assert_eq!(found_in(&fixture), ["ignored-file a/out/x", "ignored-file a/é [1].log"]);
    assert_eq!(found(&fixture.check()), NOTHING, "git is run only when asked for");
    let is_index_watched =
        || fixture.check_with(&asking()).git_inputs.iter().any(|file| file.ends_with("index"));
    git(&fixture.root(), &["add", "--force", "a/out"]);
    assert!(is_index_watched());
    git(&fixture.root(), &["add", "--force", "a"]);
    assert_eq!(found_in(&fixture), NOTHING);
    assert!(!is_index_watched());
}

#[test]
fn a_file_that_git_stops_tracking_is_noticed() {
    let fixture = repository("").file("a/x.log", "").skill("b").file("b/y.log", "");
    git(&fixture.root(), &["add", "."]);
    assert!(fixture.check_with(&asking()).git_inputs.iter().any(|file| file.ends_with(".gitignore")));
    git(&fixture.root(), &["rm", "--cached", "a/x.log"]);
    assert_eq!(found_in(&fixture.file("../.gitignore", "*.log")), ["ignored-file a/x.log"]);
}

#[test]
fn what_is_not_embedded_or_is_ignored_whole_passes() {
    let fixture =
        repository("*.pyc\n*.log\nmade/\n").file("a/x.pyc", "").file("a/x.log", "").file("y.log", "");
    let fixture = fixture.skill("made").file("made/notes.md", "");
    assert_eq!(
        found(&fixture.check_with(&Options { exclude: vec!["**/*.log".into()], ..asking() })),
        NOTHING
    );
    assert_eq!(found_in(&Fixture::new().skill("a").file(".gitignore", "*.log").file("a/x.log", "")), NOTHING);
}

#[test]
fn each_skill_of_a_large_tree_is_asked_about_in_its_own_repository() {
    let add = |fixture: Fixture, n| fixture.skill(&format!("s{n}")).file(&format!("s{n}/x.tmp"), "");
    let fixture = (0..40).fold(repository("*.log"), add).file("s1/x.log", "").file("s2/.gitignore", "*.tmp");
    git(&fixture.root(), &["init", "s2"]);
    assert_eq!(found_in(&fixture), ["ignored-file s1/x.log", "ignored-file s2/x.tmp"]);
}

#[test]
fn a_source_of_a_manifest_is_asked_about() {
    let fixture =
        repository("*.log").file("a/x.log", "").file("../skills.toml", "[sources.own]\npath = 'skills'\n");
    let tree = DiskTree::shown_as(&fixture.root().join("../skills.toml"), Path::new("skills.toml"));
    assert_eq!(found(&check(&tree, &asking())), ["ignored-file a/x.log"]);
}

#[cfg(unix)]
#[test]
fn the_settings_of_a_repository_run_no_program() {
    let fixture = repository("*.log").file("a/x.log", "");
    git(&fixture.root(), &["add", "a"]);
    git(&fixture.root(), &["config", "core.fsmonitor", "touch skills/ran #"]);
    assert_eq!(found_in(&fixture), ["ignored-file a/x.log"]);
    assert!(!fixture.root().join("ran").exists());
    git(&fixture.root(), &["ls-files", "--others"]);
    assert!(fixture.root().join("ran").exists(), "a plain git would have run it");
}
