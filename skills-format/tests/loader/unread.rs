//! What looks like a skill and is not read, and what is read twice.

use std::fs;

use skills_format::{Level, Options, Scope};

use crate::fixture::{Fixture, NOTHING, found, help, loaded, names, source, strings};

fn beside(file: &str, text: &str) -> Fixture {
    Fixture::new().skill("a").file(file, text)
}

#[test]
fn a_file_that_was_meant_as_a_skill_is_an_error() {
    let skill = source("b", "", "");
    for (file, text, advice) in [
        ("b.md", skill.as_str(), "move it to `b/SKILL.md`"),
        ("B.MD", "\u{feff}---\r\nname: My Skill\r\ndescription: Use when: asked\r\n---\r\n", "move it"),
        ("b/b.md", &skill, "rename it to `SKILL.md`"),
        ("b/README.md", &skill, "rename it to `SKILL.md`"),
        ("b/instructions.md", &skill, "rename it to `SKILL.md`"),
        ("b.skill", "PK", "unpack"),
        ("b.zip", "PK", "unpack"),
        ("b", "../shared/b", "core.symlinks"),
        ("b-1.2", "../../shared/b/", "core.symlinks"),
    ] {
        let report = beside(file, text).check();
        assert_eq!(found(&report), [format!("unread-skill {file}")]);
        assert!(help(&report).contains(advice), "{file}");
        assert_eq!(names(&report), ["a"]);
    }
}

#[test]
fn other_files_beside_skills_pass() {
    let skill = source("b", "", "");
    for (file, text) in [
        ("README.md", "# Skills\n\n```\n---\nname: b\ndescription: c\n---\n```\n"),
        ("post.md", "---\ntitle: b\ndescription: c\n---\n"),
        ("TEMPLATE.md", &skill),
        ("review.agent.md", &skill),
        ("agents/b.md", &skill),
        ("a.zip", "PK"),
        ("a/b.zip", "PK"),
        ("dist/b.zip", "PK"),
        ("VERSION", "1.2"),
        ("CLAUDE.md", "../AGENTS.md"),
        (".gitignore", "../a"),
        ("later/.gitkeep", ""),
    ] {
        assert_eq!(found(&beside(file, text).check()), NOTHING, "{file}");
    }
}

#[test]
fn a_flat_file_is_found_above_categories_and_where_there_is_no_skill() {
    let flat = || Fixture::new().file("b.md", source("b", "", ""));
    assert_eq!(found(&flat().skill("office/a").check()), ["unread-skill b.md"]);
    assert_eq!(found(&flat().check()), ["unread-skill b.md"]);
    assert_eq!(found(&Fixture::new().skill("a").file("DESIGN.md", source("b", "", "")).check()), NOTHING);
}

#[test]
fn a_library_that_is_missing_beside_categories_is_a_warning() {
    let fixture = Fixture::new().skill("own/a").file("linked", "../shared/skills").file("docs/a.md", "");
    for folder in ["vendor", "docs/images"] {
        fs::create_dir(fixture.root().join(folder)).unwrap();
    }
    assert_eq!(found(&fixture.check()), ["unread-skill vendor", "unread-skill linked"]);
}

#[test]
fn an_empty_folder_is_a_warning_only_beside_skills() {
    let with = |folder: &str| {
        let fixture = Fixture::new().skill("a");
        fs::create_dir_all(fixture.root().join(folder)).unwrap();
        found(&fixture.check())
    };
    assert_eq!(with("b"), ["unread-skill b"]);
    assert_eq!(with("vendor/b"), ["unread-skill vendor"]);
    assert_eq!(with("a/assets"), NOTHING);
    assert_eq!(with(".cache"), NOTHING);
}

#[test]
fn the_options_quiet_an_unread_file() {
    let fixture = beside("b.md", &source("b", "", ""));
    for options in [
        Options { levels: vec![(Level::Allow, "unread-skill@b".to_owned())], ..Options::default() },
        Options { exclude: strings(&["*.md"]), ..Options::default() },
        Options { include: strings(&["a"]), ..Options::default() },
    ] {
        assert_eq!(found(&fixture.check_with(&options)), NOTHING);
    }
}

fn mirrored() -> Fixture {
    [".agents/a", ".claude/a"]
        .iter()
        .fold(Fixture::new(), |tree, a| tree.skill(a).file(&format!("{a}/n.md"), "one"))
}

#[test]
fn identical_copies_count_once() {
    assert_eq!(loaded(&mirrored()).folder, ".agents/a");
    assert_eq!(loaded(&mirrored().file(".claude/a/.DS_Store", "")).folder, ".agents/a");
    assert_eq!(
        names(&mirrored().check_with(&Options { scope: Scope::Documents, ..Options::default() })),
        ["a"]
    );
}

#[test]
fn of_identical_copies_the_one_in_the_right_folder_is_kept() {
    let fixture = Fixture::new().skill("b").file("a/SKILL.md", source("b", "", "Do it."));
    assert_eq!(loaded(&fixture).folder, "b");
    let options = Options { levels: vec![(Level::Allow, "name-mismatch".to_owned())], ..Options::default() };
    assert_eq!(fixture.check_with(&options).skills[0].folder, "b");
}

#[test]
fn copies_that_differ_in_any_file_clash() {
    for (file, text) in
        [("n.md", "two".to_owned()), ("m.md", String::new()), ("SKILL.md", source("a", "", ""))]
    {
        let report = mirrored().file(&format!(".claude/a/{file}"), text).check();
        assert_eq!(found(&report), ["duplicate-name .claude/a/SKILL.md:2:7"], "{file}");
    }
}

#[test]
fn a_shared_description_is_found_only_on_request() {
    let options =
        Options { levels: vec![(Level::Warn, "duplicate-description".to_owned())], ..Options::default() };
    let with = |fields| Fixture::new().skill("a").file("b/SKILL.md", source("b", fields, ""));
    assert_eq!(found(&with("").check()), NOTHING);
    assert_eq!(found(&with("").check_with(&options)), ["duplicate-description b/SKILL.md:2:7"]);
    for fields in ["disable-model-invocation: true\n", "when_to_use: On Mondays.\n"] {
        assert_eq!(found(&with(fields).check_with(&options)), NOTHING);
    }
    assert_eq!(found(&mirrored().check_with(&options)), NOTHING);
}
