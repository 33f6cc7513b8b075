//! The other files of a skill.

use std::io;

use skills_format::{DiskTree, Entry, FileStart, Options, Target, Tree, check};

use crate::fixture::{Fixture, found, loaded, names, paths};

#[test]
fn resources_are_sorted_by_path_with_their_sizes() {
    let fixture =
        Fixture::new().skill("a").file("a/r/b.md", [0xff, 0]).file("a/r.md", "").file("a/r-b.md", "天");
    let skill = loaded(&fixture);
    assert_eq!(paths(&skill), ["r-b.md", "r.md", "r/b.md"]);
    assert_eq!(skill.resources.iter().map(|resource| resource.size).collect::<Vec<_>>(), [3, 0, 2]);
}

#[test]
fn a_shebang_makes_a_file_executable() {
    for (text, is_executable) in [("#!/bin/sh\necho\r\n", true), ("# Title\r\n", false), ("", false)] {
        let skill = loaded(&Fixture::new().skill("a").file("a/go", text));
        assert_eq!(skill.resources[0].is_executable, is_executable, "{text:?}");
    }
}

#[test]
fn secrets_are_told_from_samples() {
    let key = "-----BEGIN RSA PRIVATE KEY-----\n";
    for (file, text) in [(".env", ""), (".env.local", ""), ("r/id_rsa", ""), ("server.pem", key)] {
        let report = Fixture::new().skill("a").file(&format!("a/{file}"), text).check();
        assert_eq!(found(&report), [format!("secret-file a/{file}")]);
    }
    for file in [".env.example", ".env.local.sample", "id_rsa.pub", "server.pem"] {
        let fixture = Fixture::new().skill("a").file(&format!("a/{file}"), "-----BEGIN CERTIFICATE-----\n");
        assert_eq!(paths(&loaded(&fixture)), [file]);
    }
}

/// A tree that will not open one path. Permissions cannot do that to root, or on every system.
struct Refusing(DiskTree, &'static str);

impl Refusing {
    fn open(&self, path: &str) -> io::Result<&DiskTree> {
        if path == self.1 { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(&self.0) }
    }
}

impl Tree for Refusing {
    fn label(&self) -> &'static str {
        "skills"
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.open(folder)?.list(folder)
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        self.open(file)?.read(file, limit)
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        self.0.follow(path)
    }
}

#[test]
fn an_unreadable_entry_fails_only_its_own_skill() {
    let fixture = Fixture::new().skill("a").file("a/r/n.md", "").skill("b");
    for path in ["a", "a/SKILL.md", "a/r", "a/r/n.md"] {
        let report = check(&Refusing(DiskTree::new(&fixture.root()), path), &Options::default());
        assert_eq!(found(&report), [format!("unreadable {path}")]);
        assert_eq!(names(&report), ["b"]);
    }
}
