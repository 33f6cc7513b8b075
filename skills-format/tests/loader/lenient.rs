//! Repairs in memory, and the repair that another file calls for.

use skills_format::{Fix, Level, Options, Scope};

use crate::fixture::{Fixture, NOTHING, found, instructions, names, source, with_text};

fn lenient() -> Options {
    Options { lenient: true, ..Options::default() }
}

fn with_policy(text: &str, value: &str) -> Fixture {
    let settings = format!("interface:\n  display_name: A\npolicy:\n  allow_implicit_invocation: {value}\n");
    with_text(text).file("a/agents/openai.yaml", settings)
}

#[test]
fn each_repair_is_a_warning_and_places_refer_to_the_saved_file() {
    let text = "---\ndescription: Use when: é\nallowed_tools: Read pay\nautor: Ada\n---\nDo it.\n\n```\n";
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let levels = ["unknown-tool", "misspelled-field"].map(|rule| (Level::Warn, rule.to_owned())).into();
        let report =
            with_text(&text).check_with(&Options { levels, tools: Some(vec!["Read".into()]), ..lenient() });
        let expected = [
            "repaired a/SKILL.md:2:22",
            "repaired a/SKILL.md:2:1",
            "repaired a/SKILL.md:3:1",
            "unknown-tool a/SKILL.md:3:21",
            "misspelled-field a/SKILL.md:4:1",
            "unclosed-fence a/SKILL.md:8:1",
        ];
        assert_eq!(found(&report), expected);
        let skill = &report.skills[0];
        assert_eq!((&*skill.fields.name, &*skill.fields.description), ("a", "Use when: é"));
        assert_eq!(skill.fields.allowed_tools, ["Read", "pay"]);
        assert_eq!((&skill.source, instructions(skill)), (&text, "Do it.\n\n```"));
    }
}

#[test]
fn a_choice_stays_an_error_and_an_allowed_rule_is_not_repaired() {
    assert_eq!(
        found(&with_text(source("b", "", "")).check_with(&lenient())),
        ["name-mismatch a/SKILL.md:2:7"]
    );
    let levels = ["name-format", "name-mismatch"].map(|rule| (Level::Allow, rule.to_owned())).into();
    let capital = with_text(source("A", "", ""));
    assert_eq!(names(&capital.check_with(&lenient())), ["a"]);
    assert_eq!(names(&capital.check_with(&Options { levels, ..lenient() })), ["A"]);
}

#[test]
fn a_policy_against_implicit_invocation_is_repaired_by_hiding() {
    let text = source("a", "", "Do it.");
    let report = with_policy(&text, "false").check();
    assert_eq!(found(&report), ["invocation-mismatch a/agents/openai.yaml:4:30"]);
    let fix = Fix::of(&report.diagnostics[0]).unwrap();
    assert_eq!(fix.file(), "a/SKILL.md");
    assert_eq!(fix.apply(&text), Some(source("a", "disable-model-invocation: true\n", "Do it.")));

    for scope in [Scope::Whole, Scope::Documents] {
        let report = with_policy(&text, "false").check_with(&Options { scope, ..lenient() });
        assert_eq!(found(&report), ["repaired a/agents/openai.yaml:4:30"]);
        assert_eq!((report.skills[0].fields.hidden, instructions(&report.skills[0])), (true, "Do it."));
    }
}

#[test]
fn hiding_is_left_to_the_author_where_it_is_not_certain() {
    for text in
        [&source("a", "disable-model-invocation: false\n", ""), "---\n{name: a, description: b}\n---\n"]
    {
        let report = with_policy(text, "false").check();
        assert_eq!((report.diagnostics.len(), Fix::of(&report.diagnostics[0])), (1, None), "{text}");
    }
}

#[test]
fn a_policy_that_agrees_with_the_frontmatter_passes() {
    for (fields, value) in
        [("disable-model-invocation: true\n", "false"), ("", "true # not false"), ("", "[")]
    {
        assert_eq!(found(&with_policy(&source("a", fields, ""), value).check()), NOTHING, "{value}");
    }
}
