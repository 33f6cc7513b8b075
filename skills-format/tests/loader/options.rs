//! `include`, `exclude` and the levels of rules.

use skills_format::{DiskTree, Level, Options, Report, Severity, inspect};

use crate::fixture::{Fixture, NOTHING, found, names, paths, source, strings};

fn filtered(fixture: &Fixture, include: &[&str], exclude: &[&str]) -> Report {
    fixture.check_with(&Options {
        include: strings(include),
        exclude: strings(exclude),
        ..Options::default()
    })
}

/// Checks the skills `x` and `y`, which are in the folders `a` and `b`.
fn mismatched(levels: &[(Level, &str)]) -> Report {
    let fixture =
        Fixture::new().file("a/SKILL.md", source("x", "", "")).file("b/SKILL.md", source("y", "", ""));
    let levels = levels.iter().map(|&(level, rule)| (level, rule.to_owned())).collect();
    fixture.check_with(&Options { levels, ..Options::default() })
}

#[test]
fn a_star_stays_in_one_name_and_two_span_folders() {
    let fixture = Fixture::new().skill("a").skill("x/b").skill("x/.y/c");
    for (glob, expected) in
        [("*", "a"), ("x/*", "b"), ("./x/b/", "b"), ("x/**", "bc"), ("**/c", "c"), ("**", "abc")]
    {
        assert_eq!(names(&filtered(&fixture, &[glob], &[])).concat(), expected, "{glob}");
    }
}

#[test]
fn a_slash_inside_brackets_does_not_end_a_name() {
    let fixture = Fixture::new().skill("a").skill("x/b").skill("y/c");
    for (glob, expected) in [("[!/]", "a"), ("x/[!/]*", "b"), ("[y/]/*", "c")] {
        assert_eq!(names(&filtered(&fixture, &[glob], &[])).concat(), expected, "{glob}");
    }
}

#[test]
fn what_is_left_out_is_not_checked() {
    let fixture =
        Fixture::new().skill("x/a").file("x/a/.env", "").file("x/a/r/n.psd", "").file("x/a/r/n.md", "");
    let fixture = fixture.file("x/drafts/SKILL.md", "broken").file("y/b/SKILL.md", "broken");
    let report = filtered(&fixture, &["x/*"], &["**/drafts", "**/*.psd", "x/a/.env"]);
    assert_eq!(found(&report), NOTHING);
    assert_eq!(paths(&report.skills[0]), ["r/n.md"]);
}

#[test]
fn a_glob_that_is_malformed_or_finds_nothing_is_an_error() {
    let fixture = Fixture::new().skill("a");
    assert_eq!(found(&filtered(&fixture, &["[a"], &["a**"])), ["invalid-option"; 2]);
    assert_eq!(found(&filtered(&fixture, &["a", "b"], &[])), ["no-skills skills"]);
    assert_eq!(found(&filtered(&fixture, &[], &["*"])), ["no-skills skills"]);
}

#[test]
fn a_level_applies_to_all_skills_or_to_one_by_name_or_folder() {
    assert_eq!(names(&mismatched(&[(Level::Allow, "name-mismatch")])), ["x", "y"]);
    assert_eq!(names(&mismatched(&[(Level::Allow, "name-mismatch@x")])), ["x"]);
    assert_eq!(names(&mismatched(&[(Level::Allow, "name-mismatch@b")])), ["y"]);
}

#[test]
fn the_narrower_and_then_the_stricter_level_wins_in_any_order() {
    let mut levels =
        [(Level::Warn, "name-mismatch@x"), (Level::Deny, "name-mismatch"), (Level::Allow, "name-mismatch")];
    for _ in 0..levels.len() {
        levels.rotate_left(1);
        let report = mismatched(&levels);
        let severities: Vec<_> =
            report.diagnostics.iter().map(|found| (found.skill(), found.severity())).collect();
        assert_eq!(severities, [(Some("x"), Severity::Warning), (Some("y"), Severity::Error)]);
    }
}

#[test]
fn a_bad_level_is_an_error_and_the_rest_still_apply() {
    for rule in ["name-mismach", "invalid-yaml", "too-large@x", "broken-link@", ""] {
        let report = mismatched(&[(Level::Warn, rule), (Level::Allow, "name-mismatch")]);
        assert_eq!(found(&report), ["invalid-option"], "{rule}");
    }
}

#[test]
fn one_inspection_can_be_judged_under_other_options_and_another_root() {
    let fixture = Fixture::new()
        .file("a/SKILL.md", source("x", "allowed-tools: pay\nautor: Ada\n", ""))
        .file("b/x/SKILL.md", source("x", "", ""));
    let inspection = inspect(&DiskTree::new(&fixture.root()), &Options::default());
    let levels =
        vec![(Level::Allow, "name-mismatch".to_owned()), (Level::Deny, "misspelled-field@a".to_owned())];
    let options = Options { levels, tools: Some(Vec::new()), ..Options::default() };

    let report = inspection.judge("skills", &options);
    let expected =
        ["unknown-tool a/SKILL.md:4:16", "misspelled-field a/SKILL.md:5:1", "duplicate-name a/SKILL.md:2:7"];
    assert_eq!(found(&report), expected);
    assert_eq!(report, fixture.check_with(&options));
}

#[test]
fn a_level_for_a_skill_that_is_not_there_is_a_warning() {
    let fixture = Fixture::new().skill("weather").skill("draft").file("tides/scripts/x", "");
    let check = |setting: &str| {
        let levels = ["missing-skill-file", setting].map(|setting| (Level::Allow, setting.to_owned())).into();
        fixture.check_with(&Options { levels, exclude: strings(&["draft"]), ..Options::default() })
    };
    let report = check("broken-link@wether");
    assert_eq!(found(&report), ["unused-option"]);
    assert!(report.diagnostics[0].help().starts_with("write `broken-link@weather`"));
    for setting in ["broken-link@weather", "broken-link@draft", "missing-skill-file@tides"] {
        assert_eq!(found(&check(setting)), NOTHING, "{setting}");
    }
}
