//! The other files of a skill.

use std::io;

use skills_format::{DiskTree, Entry, FileStart, Level, MemoryTree, Options, Target, Tree, check};

use crate::fixture::{Fixture, NOTHING, found, loaded, names, paths, source};

#[test]
fn resources_are_sorted_by_path_with_their_sizes() {
    let fixture = Fixture::new().skill("a").file("a/r/b.md", "ab").file("a/r.md", "").file("a/r-b.md", "天");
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
    for (file, text) in [
        (".env", ""),
        (".env.local", ""),
        (".env-prod", ""),
        (".env (1)", ""),
        ("r/id_rsa", ""),
        ("server.pem", key),
    ] {
        let report = Fixture::new().skill("a").file(&format!("a/{file}"), text).check();
        assert_eq!(found(&report), [format!("secret-file a/{file}")]);
    }
    for file in [".env.example", ".env_sample", ".env.local.sample", "id_rsa.pub", "server.pem"] {
        let fixture = Fixture::new().skill("a").file(&format!("a/{file}"), "-----BEGIN CERTIFICATE-----\n");
        assert_eq!(paths(&loaded(&fixture)), [file]);
    }
}

/// The findings for a skill with these files. They are in memory, since not every disk can hold them.
fn found_with(files: &[&str], bytes: &[u8]) -> Vec<String> {
    let mut tree = MemoryTree::new("skills");
    tree.insert("a/SKILL.md", source("a", "", "").into_bytes(), false);
    for file in files {
        tree.insert(&format!("a/{file}"), bytes, false);
    }
    found(&check(&tree, &Options::default()))
}

#[test]
fn likely_secrets_are_told_from_samples_and_from_texts_about_them() {
    for file in [
        ".npmrc",
        ".envrc",
        "dist/Prod.env",
        "credentials.json",
        "gcp-credentials.json",
        "credentials.json.bak",
        "credentials (1).json",
        "secrets.prod.yaml",
        "prod.env.local",
        ".dev.vars",
        ".aws/credentials",
        "service_account.json",
        "serviceAccountKey.json",
    ] {
        assert_eq!(found_with(&[file], b"token=abc123"), [format!("likely-secret a/{file}")]);
    }
    let samples = [
        ".npmrc.example",
        "sample.env",
        "prod.env.dist",
        "templates/.npmrc",
        "schemas/credentials.json",
        "example-credentials.json",
    ];
    assert_eq!(found_with(&samples, b"token=abc123"), NOTHING);
    assert_eq!(
        found_with(&["credentials.md", "secrets.py", "env", "env.sh", "credentials/n.md"], b"token=abc123"),
        NOTHING
    );
}

#[test]
fn a_pointer_is_told_from_a_text_about_pointers() {
    let pointer = "version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 1\r\n";
    assert_eq!(found_with(&["x.png"], pointer.as_bytes()), ["lfs-pointer a/x.png"]);
    assert_eq!(found_with(&["x.md"], format!("A pointer:\n{pointer}").as_bytes()), NOTHING);
}

#[test]
fn a_name_that_some_system_cannot_hold_is_reported_once() {
    for name in ["a:b.md", "a\\b.md", "why?", "x.", "x ", "aux.md", "COM1", "nul.tar.gz", "a\tb"] {
        let expected = [format!("non-portable-path a/r/{name}").trim_end().to_owned()];
        assert_eq!(found_with(&[&format!("r/{name}")], b""), expected);
        assert_eq!(found_with(&[&format!("r/{name}/x"), &format!("r/{name}/y")], b""), expected);
    }
    for [first, second] in [["Forms.md", "forms.md"], ["SKILL.md", "skill.md"], ["e\u{301}", "É"]] {
        let files = if first == "SKILL.md" { vec![second] } else { vec![first, second] };
        assert_eq!(found_with(&files, b""), [format!("non-portable-path a/{second}")]);
    }
    assert_eq!(found_with(&["Docs/x", "docs/y"], b""), ["non-portable-path a/docs"]);
    assert_eq!(
        found_with(&["auxiliary.md", "com10", "x.con", "a b.md", "天.md", "r/x", "s/X"], b""),
        NOTHING
    );
}

#[test]
fn only_a_file_that_is_named_as_text_must_be_utf8() {
    assert_eq!(found_with(&["n.TXT"], b"one\ncaf\xe9"), ["invalid-text a/n.TXT:2:4"]);
    assert_eq!(found_with(&["n.md"], b"\xff\xfea\0"), ["invalid-text a/n.md:1:1"]);
    assert_eq!(found_with(&["n.md"], b"h\0i\0"), ["invalid-text a/n.md:1:2"]);
    let long = "天".repeat(40_000).into_bytes();
    assert_eq!(found_with(&["n.md"], &long), NOTHING);
    assert_eq!(found_with(&["n.md"], &[&long[..], b"\xe9"].concat()), ["invalid-text a/n.md:1:40001"]);
    assert_eq!(found_with(&["n.csv", "n.png"], b"caf\xe9"), NOTHING);
}

#[test]
fn a_link_in_a_resource_may_start_at_its_file_or_at_the_skill() {
    let text = "[1](b.md) [2](r/b.md) [3](../SKILL.md) [4]({baseDir}/r/b.md) `[5](no.md)`\n[6](gone.md)";
    let fixture = Fixture::new().skill("a").file("a/r/b.md", text);
    assert_eq!(found(&fixture.check()), NOTHING);
    let levels = vec![(Level::Warn, "broken-resource-link".to_owned())];
    assert_eq!(
        found(&fixture.check_with(&Options { levels, ..Options::default() })),
        ["broken-resource-link a/r/b.md:2:5"]
    );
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
