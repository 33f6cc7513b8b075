//! Symbolic links, special files and modes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use skills_format::{Level, Options, Report};

use crate::fixture::{Fixture, NOTHING, found, loaded, names, paths, source};

impl Fixture {
    fn link(self, path: &str, target: &str) -> Self {
        symlink(target, self.prepare(path)).unwrap();
        self
    }

    fn fifo(self, path: &str) -> Self {
        assert!(Command::new("mkfifo").arg(self.prepare(path)).status().unwrap().success());
        self
    }

    fn mode(self, path: &str, mode: u32) -> Self {
        fs::set_permissions(self.prepare(path), Permissions::from_mode(mode)).unwrap();
        self
    }

    fn check_allowing(&self, rule: &str) -> Report {
        self.check_with(&Options { levels: vec![(Level::Allow, rule.to_owned())], ..Options::default() })
    }
}

#[test]
fn links_inside_the_root_are_followed() {
    let fixture = Fixture::new().skill("a").file("common/n.md", "abc");
    let skill = loaded(&fixture.link("a/n.md", "../common/n.md").link("a/r", "../common"));
    assert_eq!(paths(&skill), ["n.md", "r/n.md"]);
    assert_eq!(skill.resources[0].size, 3);
}

#[test]
fn a_skill_reached_twice_counts_once_under_its_real_path() {
    let fixture = Fixture::new().skill("m/a").link("alias", "m/a").link("b", "m").link("z", "m");
    assert_eq!(loaded(&fixture).folder, "m/a");
}

#[test]
fn the_root_may_be_a_link() {
    let fixture = Fixture::new().skill("real/a").file("real/n.md", "").link("real/a/n.md", "../n.md");
    assert_eq!(names(&fixture.link("root", "real").check_at("root")), ["a"]);
}

#[test]
fn a_link_out_of_the_root_is_followed_only_if_allowed() {
    // The outside folder's path starts with the root's.
    let fixture = Fixture::new().skill("a").skill("../skills2/b").file("../skills2/n.md", "");
    let fixture = fixture.link("a/n.md", "../../skills2/n.md").link("b", "../skills2/b");
    assert_eq!(found(&fixture.check()), ["symlink-escape b", "symlink-escape a/n.md"]);
    let report = fixture.check_allowing("symlink-escape");
    assert_eq!(names(&report), ["a", "b"]);
    assert_eq!(paths(&report.skills[0]), ["n.md"]);
}

#[test]
fn a_linked_skill_may_lead_to_its_own_folder_and_the_root_but_no_further() {
    let following = Options { follow_skill_links: true, ..Options::default() };
    let fixture = Fixture::new().skill("../store/b").file("../store/b/n.md", "").file("../store/key", "");
    let fixture = fixture.file("common.txt", "").link("b", "../store/b").link("../store/b/own.md", "n.md");
    let fixture = fixture.link("../store/b/root.txt", "../../skills/common.txt");
    assert_eq!(paths(&fixture.check_with(&following).skills[0]), ["n.md", "own.md", "root.txt"]);

    let fixture = fixture.link("../store/b/key", "../key").link("all", "../store");
    let report = fixture.skill("a").link("a/b", "../../store/b").check_with(&following);
    assert_eq!(found(&report), ["symlink-escape all", "symlink-escape a/b", "symlink-escape b/key"]);
}

#[test]
fn a_file_that_a_skill_links_to_is_not_unread() {
    let fixture = Fixture::new().file("a.md", source("a", "", "")).link("a/SKILL.md", "../a.md");
    assert_eq!(
        paths(&loaded(&fixture.file("data.zip", "PK").link("a/data.zip", "../data.zip"))),
        ["data.zip"]
    );
}

#[test]
fn an_editors_lock_is_not_a_broken_link() {
    assert_eq!(
        paths(&loaded(&Fixture::new().skill("a").link("a/.#SKILL.md", "ada@host.1234:5678"))),
        NOTHING
    );
}

#[test]
fn a_skills_own_folder_must_be_portable_too() {
    assert_eq!(found(&Fixture::new().skill("aux").file("x:y/n.md", "").check()), ["non-portable-path aux"]);
}

#[test]
fn a_link_that_dangles_or_loops_is_left_out_only_if_allowed() {
    for target in ["gone", "link", ".", "..", "../.."] {
        let fixture = Fixture::new().skill("a").link("a/r/link", target);
        assert_eq!(found(&fixture.check()), ["broken-symlink a/r/link"], "{target}");
        assert_eq!(paths(&fixture.check_allowing("broken-symlink").skills[0]), NOTHING);
    }
}

#[test]
fn a_loop_through_two_folders_ends() {
    let fixture = Fixture::new().skill("a").link("a/x/to-y", "../y").link("a/y/to-x", "../x");
    assert_eq!(found(&fixture.check()), ["broken-symlink a/x/to-y/to-x", "broken-symlink a/y/to-x/to-y"]);
}

#[test]
fn a_skill_is_rejected_only_with_an_error() {
    let report = Fixture::new().skill("a").link("b/SKILL.md", "gone").check_allowing("broken-symlink");
    assert_eq!(found(&report), NOTHING);
    assert_eq!(report.rejected, NOTHING);
}

#[test]
fn links_that_double_at_every_step_end() {
    let doubling = |folder: &str| {
        let fixture = Fixture::new().skill("a").file(&format!("{folder}/24/x"), "");
        (0..24).fold(fixture, |tree, step| {
            let next = format!("../{}", step + 1);
            tree.link(&format!("{folder}/{step}/l"), &next).link(&format!("{folder}/{step}/r"), &next)
        })
    };
    assert_eq!(found(&doubling("between").check()), NOTHING);
    assert_eq!(found(&doubling("a").check()), ["too-large a"]);
}

#[test]
fn a_link_does_not_disguise_a_secret() {
    let fixture = Fixture::new().skill("a").file(".env", "").link("a/notes.txt", "../.env");
    assert_eq!(found(&fixture.check()), ["secret-file a/notes.txt"]);
}

#[test]
fn a_fifo_is_never_opened() {
    let fixture = Fixture::new().fifo("between").skill("a").fifo("a/pipe").link("a/via", "../between");
    let expected = ["unreadable a/pipe", "unreadable a/via", "unreadable b/SKILL.md"];
    assert_eq!(found(&fixture.fifo("b/SKILL.md").check()), expected);
}

#[test]
fn the_mode_bit_makes_a_file_executable() {
    let fixture = Fixture::new().skill("a").file("a/go.py", "x = 1").mode("a/go.py", 0o744);
    assert!(loaded(&fixture).resources[0].is_executable);
}

#[test]
fn a_file_is_unreadable_exactly_if_the_system_refuses_it() {
    let fixture = Fixture::new().skill("a").file("a/n.md", "").mode("a/n.md", 0);
    // Root reads it all the same.
    let expected = fs::read(fixture.prepare("a/n.md")).is_err().then_some("unreadable a/n.md");
    assert_eq!(found(&fixture.check()), expected.as_slice());
}

/// Other systems refuse to make such a name.
#[cfg(target_os = "linux")]
#[test]
fn a_file_name_must_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let fixture = Fixture::new().skill("a");
    fs::write(fixture.root().join(OsStr::from_bytes(b"a/caf\xe9")), "").unwrap();
    assert_eq!(found(&fixture.check()), ["invalid-encoding a/caf\u{fffd}"]);
}
