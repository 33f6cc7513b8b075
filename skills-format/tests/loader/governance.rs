//! A skill's limits on its tools.

use std::time::Duration;

use skills_format::governance::SkillGovernance;

use crate::fixture::{found, loaded, with_fields};

#[test]
fn every_spelling_gives_the_same_limits() {
    let timeout = Duration::from_secs(30);
    let expected =
        SkillGovernance::new().with_timeout(timeout).with_max_result_tokens(512).with_max_retries(0);
    for fields in [
        "governance:\n  timeout: 30s\n  max-result-tokens: 512\n  max-retries: 0\n  guardrails: [a, b]",
        "governance: {timeout: 30, max_result_tokens: '512', max_retries: 0, guardrails: a b}",
        "governance: {timeout: 0.5m, max-retries: 0}\n\
         metadata:\n  governance.max_result_tokens: '512'\n  governance.guardrails: a, b",
    ] {
        let skill = loaded(&with_fields(fields));
        assert_eq!(skill.governance, expected, "{fields}");
        assert_eq!(skill.fields.guardrails, ["a", "b"], "{fields}");
    }
}

#[test]
fn a_timeout_has_a_unit_or_is_in_seconds() {
    for (text, millis) in [("10", 10_000), ("2.5", 2500), ("300ms", 300), ("1.1 s", 1100), ("2m", 120_000)] {
        let skill = loaded(&with_fields(&format!("governance:\n  timeout: {text}")));
        assert_eq!(skill.governance.timeout(), Some(Duration::from_millis(millis)));
    }
}

#[test]
fn a_bad_value_is_reported_where_it_stands() {
    let endless = "9".repeat(40);
    for (key, values) in [
        ("timeout", ["0", "-1", "soon", ".inf", &endless]),
        ("max-result-tokens", ["0", "-1", "1.5", "4294967296", "1k"]),
        ("max-retries", ["true", "-1", "1.0", "4294967296", "many"]),
    ] {
        for value in values {
            let report = with_fields(&format!("governance:\n  {key}:\n    {value}")).check();
            assert_eq!(found(&report), ["invalid-governance a/SKILL.md:6:5"], "{key}: {value}");
        }
    }
}

#[test]
fn a_setting_that_would_not_hold_is_never_silent() {
    for (fields, expected) in [
        ("governance: strict", "invalid-governance a/SKILL.md:4:13"),
        ("governance:\n  guardrails: {a: b}", "invalid-governance a/SKILL.md:5:3"),
        ("governance:\n  max-retries: 1\n  max_retries: 2", "invalid-governance a/SKILL.md:6:3"),
        ("governance: {timeout: 1}\nmetadata:\n  governance.timeout: 2", "invalid-governance a/SKILL.md:6:3"),
        ("metadata:\n  governance.timeot: 2", "invalid-governance a/SKILL.md:5:3"),
        ("guardrails: [a]", "invalid-governance a/SKILL.md:4:1"),
        ("Guardrail: a", "invalid-governance a/SKILL.md:4:1"),
        ("governance:\ntimeout: 2", "invalid-governance a/SKILL.md:5:1"),
        ("governance: {timeout: 1}\nmaxRetries: 2", "invalid-governance a/SKILL.md:5:1"),
        ("governance_timeout: 2", "invalid-governance a/SKILL.md:4:1"),
        ("metadata:\n  guardrails: [a]", "invalid-governance a/SKILL.md:5:3"),
        ("metadata:\n  governance.max-retries: 1\n  timeout: 2", "invalid-governance a/SKILL.md:6:3"),
        ("license: |\n  MIT\n  governance:\n    guardrails: [a]", "invalid-governance a/SKILL.md:6:3"),
        ("other:\n  governance: {timeout: 1}", "invalid-governance a/SKILL.md:5:3"),
        ("Governance.Timeout: 2", "misspelled-field a/SKILL.md:4:1"),
        ("metadata:\n  Governance:\n    timeout: 2", "misspelled-field a/SKILL.md:5:3"),
        ("governance.timeout: 2", "misspelled-field a/SKILL.md:4:1"),
        ("metadata:\n  governence.timeout: 2", "misspelled-field a/SKILL.md:5:3"),
        ("metadata:\n  governance:\n    timeout: 2", "misspelled-field a/SKILL.md:5:3"),
    ] {
        assert_eq!(found(&with_fields(fields).check()), [expected], "{fields}");
    }
}

#[test]
fn an_unknown_key_is_quoted_as_written() {
    let report = with_fields("governance:\n  max_calls: 1").check();
    assert_eq!(report.diagnostics[0].message(), "there is no governance key `max_calls`");
}

#[test]
fn the_keys_of_other_tools_are_left_alone() {
    for fields in ["timeout: 5m", "metadata:\n  timeout: 5\n  guardrails: Be careful\n  governance: board"] {
        assert_eq!(loaded(&with_fields(fields)).governance, SkillGovernance::new());
    }
}
