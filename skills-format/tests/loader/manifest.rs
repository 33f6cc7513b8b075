//! Manifests and locks with long lists, on which work that grew with the square of a length would take minutes.

use std::fmt::Write;

use skills_format::Report;

use crate::fixture::{Fixture, NOTHING, found, names};

const SKILLS: usize = 1000;
const SOURCE: &str = "[sources.own]\npath = 'own'\n";

/// A tree with the skills `s0` and so on in `folder`.
fn library(folder: &str) -> Fixture {
    (0..SKILLS).fold(Fixture::new(), |tree, n| tree.skill(&format!("{folder}/s{n}")))
}

/// `count` words that start with `prefix`, as a TOML list.
fn list(prefix: &str, count: usize) -> String {
    format!("{:?}", (0..count).map(|n| format!("{prefix}{n}")).collect::<Vec<_>>())
}

fn check(fixture: Fixture, manifest: &str) -> Report {
    fixture.file("skills.toml", manifest).check_at("skills.toml")
}

#[test]
fn a_long_choice_takes_just_its_skills() {
    let report = check(library("own"), &format!("{SOURCE}skills = {}", list("s", SKILLS - 1)));
    assert_eq!(found(&report), NOTHING);
    assert_eq!(report.skills.len(), SKILLS - 1);
    assert!(!names(&report).contains(&"s999"));
}

#[test]
fn names_of_no_skill_are_reported_up_to_the_limit() {
    let report = check(library("own"), &format!("{SOURCE}skills = {}", list("x", 50_000)));
    assert_eq!((found(&report).len(), &*found(&report)[1]), (50, "no-skills skills.toml:3:17"));
    assert_eq!(report.diagnostics[1].message(), "the source has no skill `x1`");
    assert_eq!(report.diagnostics[1].help(), "write `s1`");

    let one_skill = || Fixture::new().skill("own/a");
    let report = check(one_skill(), &format!("{SOURCE}allow = {}", list("broken-link@x", 60)));
    assert_eq!(found(&report), ["unused-option skills.toml"; 50]);
    let tables: Vec<_> = (0..60).map(|n| format!("[skills.x{n}]\n")).collect();
    assert_eq!(check(one_skill(), &format!("{SOURCE}{}", tables.concat())).diagnostics.len(), 50);
}

#[test]
fn a_table_adds_each_of_many_needs_once() {
    let manifest = format!("{SOURCE}[skills.a]\nprograms = {}", list("p", 80_000));
    let skill = crate::fixture::source("a", "requires: {programs: [p1]}\n", "");
    let report = check(Fixture::new().file("own/a/SKILL.md", skill), &manifest);
    let programs = &report.skills[0].fields.requires.programs;
    assert_eq!(programs.len(), 80_000);
    assert_eq!(programs[..3], ["p1", "p0", "p2"]);
}

#[test]
fn each_difference_from_a_lock_goes_to_its_own_skill() {
    let source = "[sources.met]\narchive = 'a.zip'\n";
    let mut lock = format!("version = 2\n{source}all-skills = true\n[sources.met.files]\n");
    let mut pin = |file: &str, text: &str| {
        let hash = skills_format::manifest::sha256(text.as_bytes());
        writeln!(lock, "'{file}' = {{ sha256 = '{hash}' }}").unwrap();
    };
    let mut fixture = Fixture::new();
    for (folder, name) in [("a", "a"), ("a-b", "a-b"), ("c/d", "d"), ("c/e", "e"), ("c0", "c0")] {
        fixture = fixture.skill(&format!("vendor/skills/met/{folder}"));
        pin(&format!("{folder}/SKILL.md"), &crate::fixture::source(name, "", "Do it."));
    }
    // The first was a file of one skill, and the second a file where two skills now are.
    pin("a/gone", "");
    pin("c", "");
    let report = check(fixture.file("skills.lock", lock), source);
    assert_eq!(report.rejected, ["a", "d", "e"]);
    assert_eq!(names(&report), ["a-b", "c0"]);
}
