//! The tools and guardrails that a skill names.

use skills_format::{FrontEnd, Level, Options, Report};

use crate::fixture::{NOTHING, found, help, strings, with_fields};

fn check(fields: &str) -> Report {
    let tools = Some(strings(&["Read", "Bash", "issue_refund"]));
    with_fields(fields).check_with(&Options {
        tools,
        guardrails: Some(strings(&["audit"])),
        levels: vec![(Level::Allow, "unused-guardrail".to_owned())],
        ..Options::default()
    })
}

#[test]
fn an_unknown_tool_is_reported_at_its_word() {
    for (fields, place) in [
        ("allowed-tools: Read Rea", "4:21"),
        ("allowed-tools: Bash(git add:*), git", "4:33"),
        ("allowed-tools: \"Read Grep(x)\"", "4:22"),
        ("allowed-tools: tools", "4:16"),
        ("allowed-tools: [Bash(a, b), b]", "4:29"),
        ("allowed-tools:\n  - Read # not Grep\n  - Grep", "6:5"),
        ("allowed-tools: Read\n  Grep", "5:3"),
        ("allowed-tools: >- # not Grep\n  Read\n  Grep", "6:3"),
        ("allowed-tools: >-\n  Bash(git\n  add) git", "6:8"),
        ("x: &tools [Read, Grep]\nallowed-tools: *tools", "4:18"),
        ("allowed-tools: \"\\x47rep\"", "4:1"),
        ("allowed-tools: Bash (git:*)", "4:21"),
        ("allowed-tools: load_skill", "4:16"),
    ] {
        assert_eq!(found(&check(fields)), [format!("unknown-tool a/SKILL.md:{place}")], "{fields}");
    }
}

#[test]
fn each_mention_is_reported() {
    let report = check("allowed-tools: Grep(a) Grep(b)");
    assert_eq!(found(&report), ["unknown-tool a/SKILL.md:4:16", "unknown-tool a/SKILL.md:4:24"]);
}

#[test]
fn an_unknown_guardrail_is_reported_at_its_word() {
    for (fields, place) in [
        ("governance:\n  guardrails: [audit, aud]", "5:23"),
        ("governance:\n  guardrails: audit aud", "5:21"),
        ("governance:\n  guardrails:\n    - audit\n    - aud", "7:7"),
        ("metadata:\n  governance.guardrails: audit, aud", "5:33"),
        ("governance:\n  guardrails: audit(x)", "5:15"),
    ] {
        assert_eq!(found(&check(fields)), [format!("unknown-guardrail a/SKILL.md:{place}")], "{fields}");
    }
}

#[test]
fn the_help_has_the_nearest_name() {
    assert_eq!(help(&check("allowed-tools: read")), "write `Read`");
    assert_eq!(
        help(&check("allowed-tools: refund")),
        "add it to the option `tools` (the nearest there is `issue_refund`)"
    );
}

#[test]
fn an_empty_list_knows_nothing_and_no_list_checks_nothing() {
    let fixture = with_fields("allowed-tools: Read\ngovernance:\n  guardrails: audit");
    assert_eq!(found(&fixture.check()), NOTHING);
    let report = fixture.check_with(&Options { tools: Some(Vec::new()), ..Options::default() });
    assert_eq!(help(&report), "add it to the option `tools`");
}

#[test]
fn a_guardrail_that_is_given_to_the_macro_must_be_named() {
    for (front_end, fields, expected) in [
        (FrontEnd::Macro, "", &["unused-guardrail"][..]),
        (FrontEnd::Macro, "metadata:\n  governance.guardrails: audit", &[]),
        (FrontEnd::Macro, "governance:\n  guardrails: audti", &["unknown-guardrail"]),
        (FrontEnd::Macro, "governance: [", &["invalid-yaml"]),
        (FrontEnd::Loader, "", &[]),
    ] {
        let options = Options { front_end, guardrails: Some(strings(&["audit"])), ..Options::default() };
        let report = with_fields(fields).check_with(&options);
        let rules: Vec<_> = report.diagnostics.iter().map(|diagnostic| diagnostic.rule().name()).collect();
        assert_eq!(rules, expected, "{fields}");
    }
}
