//! Each limit, at its value and one past it.

use std::fmt::Write;

use skills_format::{Level, Options, Report};

use crate::fixture::{Fixture, NOTHING, found, source, with_body, with_description, with_fields, with_text};

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_limit(limit: usize, past_it: &str, check: impl Fn(usize) -> Report) {
    assert_eq!(found(&check(limit)), NOTHING);
    assert_eq!(found(&check(limit + 1)), [past_it]);
}

#[test]
fn lengths_count_characters() {
    let name = "天".repeat(65);
    assert_limit(64, &format!("name-format {name}/SKILL.md:2:7"), |n| {
        Fixture::new().skill(&"天".repeat(n)).check()
    });
    assert_limit(1024, "description-length a/SKILL.md:3:14", |n| with_description(&"天".repeat(n)).check());
    assert_limit(500, "compatibility-length a/SKILL.md:4:16", |n| {
        with_fields(&format!("compatibility: {}", "天".repeat(n))).check()
    });
}

#[test]
fn lines_of_instructions() {
    let options =
        Options { levels: vec![(Level::Warn, "long-instructions".to_owned())], ..Options::default() };
    assert_limit(500, "long-instructions a/SKILL.md:505:1", |n| {
        with_body(&"x\n".repeat(n)).check_with(&options)
    });
}

#[test]
fn bytes_of_frontmatter_with_either_line_end() {
    let start = "name: a\ndescription: b\nx: ";
    for line_end in ["\n", "\r\n"] {
        assert_limit(16 << 10, "too-large a/SKILL.md:2:1", |n| {
            let text = format!("---\n{start}{}\n---\n", "y".repeat(n - start.len() - 1));
            with_text(text.replace('\n', line_end)).check()
        });
    }
}

#[test]
fn depth_of_frontmatter() {
    let nested = |n: usize| with_fields(&format!("x: {}{}", "[".repeat(n - 1), "]".repeat(n - 1))).check();
    assert_limit(64, "too-large a/SKILL.md:2:1", nested);
    for fields in
        [format!("x: {}", "[".repeat(16_000)), format!("x:\n{}y", "- ".repeat(8000)), "x: &x [*x]".to_owned()]
    {
        assert_eq!(found(&with_fields(&fields).check()), ["too-large a/SKILL.md:2:1"]);
    }
}

#[test]
fn aliases_count_as_what_they_expand_to() {
    for scalar in ["y".repeat(1000), format!("0.{}", "1".repeat(998))] {
        assert_limit(15, "too-large a/SKILL.md:2:1", |n| {
            with_fields(&format!("x: &x {scalar}\ny: [{}]", "*x, ".repeat(n))).check()
        });
    }
}

#[test]
fn an_alias_bomb_of_any_shape_is_too_large() {
    for (leaf, width, height) in [("lol", 9, 9), ("[]", 2, 40), ("~", 9, 5), ("1", 4, 8)] {
        let mut fields = format!("x0: &x0 {leaf}");
        for level in 1..=height {
            write!(fields, "\nx{level}: &x{level} [{}]", format!("*x{}, ", level - 1).repeat(width)).unwrap();
        }
        assert_eq!(found(&with_fields(&fields).check()), ["too-large a/SKILL.md:2:1"], "{fields}");
    }
}

#[test]
fn bytes_of_a_skill_file() {
    let overhead = source("a", "", "").len();
    assert_limit(MIB, "too-large a/SKILL.md", |n| with_body(&"x".repeat(n - overhead)).check());
}

#[test]
fn bytes_of_a_resource() {
    assert_limit(64 * MIB, "too-large a/big", |n| {
        Fixture::new().skill("a").sparse("a/big", n as u64).check()
    });
}

#[test]
fn files_of_a_skill() {
    let fixture = (1..10_000).fold(Fixture::new().skill("a"), |tree, n| tree.file(&format!("a/{n}"), ""));
    assert_eq!(found(&fixture.check()), NOTHING);
    assert_eq!(found(&fixture.file("a/r/last", "").check()), ["too-large a"]);
}

#[test]
fn bytes_of_a_tree() {
    let overhead = 2 * source("a", "", "Do it.").len();
    assert_limit(1024 * MIB, "too-large skills", |n| {
        let fixture =
            Fixture::new().skill("a").skill("b").sparse("b/rest", (n - 960 * MIB - overhead) as u64);
        (0..15).fold(fixture, |tree, file| tree.sparse(&format!("a/{file}"), 64 * MIB as u64)).check()
    });
}

#[test]
fn a_skill_far_past_the_limit_of_a_tree_is_not_read_to_its_end() {
    let fixture =
        (0..2000).fold(Fixture::new().skill("a"), |tree, n| tree.sparse(&format!("a/{n}"), 64 * MIB as u64));
    assert_eq!(found(&fixture.check()), ["too-large skills"]);
}

#[test]
fn depth_of_a_tree_above_and_inside_a_skill() {
    let folders = |n: usize| vec!["a"; n].join("/");
    let past_it = format!("too-large {}", folders(65));
    assert_limit(64, &past_it, |n| Fixture::new().skill(&folders(n)).check());
    assert_limit(64, &past_it, |n| Fixture::new().skill("a").file(&format!("{}/x", folders(n)), "").check());
}

#[test]
fn findings_of_one_rule_are_limited_and_hide_no_other() {
    let fields = format!("checklist: [{}]\ngovernance: 0", "~,".repeat(8000));
    let report = with_fields(&fields).check();
    let rules: Vec<_> = report.diagnostics.iter().map(|found| found.rule().name()).collect();
    assert_eq!(rules, [vec!["invalid-checklist"; 50], vec!["invalid-governance"]].concat());
}

/// Work that grew with the product of two of these counts would take many minutes.
#[test]
fn many_links_among_many_files_are_all_checked() {
    let mut body = format!("{}x{}\n\n", "![".repeat(20_000), r"](\_.md)".repeat(20_000));
    for n in 0..20_000 {
        write!(body, "[](é{n}.md) [](../b/{n}.md) ").unwrap();
    }
    let fixture = with_body(&format!("{body}\n\n[last](../b/é0.md)")).skill("b");
    let fixture = (0..4000).fold(fixture, |tree, n| tree.file(&format!("{}/é{n}.md", ["b", "a"][n % 2]), ""));
    let found = found(&fixture.check());
    assert_eq!((found.len(), found[50].as_str()), (51, "link-outside-skill a/SKILL.md:9:8"));
}
