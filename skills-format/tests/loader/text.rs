//! `SKILL.md` as people and their editors save it.

use crate::fixture::{
    found, help, instructions, loaded, source, with_body, with_description, with_fields, with_text,
};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let plain = source("a", "", "One.\nTwo.");
    for text in [
        format!("\u{feff}{plain}"),
        format!("\n \n{plain}\n\n"),
        format!("\u{feff}\n{plain}").replace('\n', "\r\n"),
        plain.replace("---\n", "--- \t\n"),
        plain.trim_end().to_owned(),
    ] {
        let skill = loaded(&with_text(&text));
        assert_eq!(skill.fields.description, "Does a thing.", "{text:?}");
        assert_eq!(instructions(&skill), "One.\nTwo.", "{text:?}");
        assert_eq!(skill.source, text);
    }
}

#[test]
fn only_a_whole_unindented_line_is_a_fence() {
    assert_eq!(loaded(&with_description("Before --- after.")).fields.description, "Before --- after.");
    assert_eq!(loaded(&with_description("|\n  One\n  ---\n  Two")).fields.description, "One\n---\nTwo");
    assert_eq!(instructions(&loaded(&with_body("One.\n\n---\n\nTwo."))), "One.\n\n---\n\nTwo.");
    assert_eq!(instructions(&loaded(&with_text("---\nname: a\ndescription: b\n---"))), "");
}

#[test]
fn a_missing_fence_is_explained() {
    for (text, advice) in [
        ("", "start with a `---` line"),
        ("# Title\n---\nname: a\n---\n", "start with a `---` line"),
        ("<!-- MIT\n-->\n---\nname: a\ndescription: b\n---\n", "move the comment"),
        ("----\nname: a\n---\n", "exactly three hyphens"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
        ("../../shared/a/SKILL.md", "core.symlinks"),
        ("  ---\nname: a\n---\n", "remove the spaces"),
        ("```markdown\n---\nname: a\n---\n```\n", "code fence"),
        ("---\rname: a\r---\r", "lone CR"),
        ("---\nname: a\n", "after the last field"),
    ] {
        let report = with_text(text).check();
        assert_eq!(found(&report), ["missing-frontmatter a/SKILL.md:1:1"], "{text:?}");
        assert!(help(&report).contains(advice), "{text:?}");
    }
}

#[test]
fn a_mistyped_closing_fence_is_reported_at_its_line() {
    for fence in ["----", "--", "—"] {
        for body in ["Do it.", "One.\n\n---\n\nTwo."] {
            let report = with_text(format!("---\nname: a\ndescription: b\n{fence}\n{body}\n")).check();
            assert_eq!(found(&report), ["missing-frontmatter a/SKILL.md:4:1"], "{fence} {body}");
        }
    }
    let heading = with_text("---\nname: a\n\nTitle\n-----\n").check();
    assert_eq!(found(&heading), ["missing-frontmatter a/SKILL.md:1:1"]);
}

#[test]
fn utf16_is_refused() {
    let text = format!("\u{feff}{}", source("a", "", ""));
    let report = with_text(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).check();
    assert_eq!(found(&report), ["invalid-encoding a/SKILL.md:1:1"]);
    assert!(help(&report).contains("save as UTF-8"));
}

#[test]
fn a_yaml_slip_is_shown_mended() {
    for (fields, mended) in [
        ("x: Use when: asked", r#"x: "Use when: asked""#),
        ("x: \"Say \"hi\" now\"", r#"x: "Say \"hi\" now""#),
        ("x: 'It's here'", r#"x: "It's here""#),
        ("x: `code` first", r#"x: "`code` first""#),
        ("x: *bold* first", r#"x: "*bold* first""#),
        ("x: [file] [mode]", r#"x: "[file] [mode]""#),
        ("x:text\ny: 1", "x: text"),
        ("x：text\ny: 1", "x: text"),
    ] {
        let report = with_fields(fields).check();
        assert!(
            found(&report)[0].starts_with("invalid-yaml a/SKILL.md:4:"),
            "{fields}: {:?}",
            found(&report)
        );
        assert_eq!(help(&report), format!("write `{mended}`"));
    }
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    let report = with_fields("x:\u{a0}text\ny: 1").check();
    assert!(report.diagnostics[0].message().ends_with(r"'\u{a0}' after `:` is not a plain space"));
    assert_eq!(help(&report), "write `x: text`");
}

#[test]
fn a_sound_line_is_not_blamed_for_an_unclosed_one() {
    for fields in ["x: [a,\ny: 1,\nz: 2", "x: 'a\ny: 1\nz: 2"] {
        assert!(help(&with_fields(fields).check()).starts_with("check the indentation"), "{fields}");
    }
}

#[test]
fn a_yaml_error_is_placed_in_characters() {
    for (fields, place) in [
        ("x: 天气天气\ny: 天气: 晴", "5:6"),
        ("x: a\u{7}b", "4:5"),
        ("x:\n\ty: 1", "5:1"),
        ("description: Again.", "4:1"),
        ("x:\n  y: 1\n  \"y\": 2", "6:4"),
    ] {
        assert_eq!(
            found(&with_fields(fields).check()),
            [format!("invalid-yaml a/SKILL.md:{place}")],
            "{fields}"
        );
    }
}

#[test]
fn words_that_yaml_drops_from_a_description_are_reported() {
    for (yaml, place) in
        [("To #sales.", "3:17"), ("One\n  two # three", "4:7"), ("!important Do it.", "3:14")]
    {
        let report = with_description(yaml).check();
        assert_eq!(found(&report), [format!("truncated-description a/SKILL.md:{place}")], "{yaml}");
    }
    for (yaml, text) in [
        ("For C# code", "For C# code"),
        ("'To #a' # b", "To #a"),
        (">\n  To #a", "To #a"),
        ("One\n# two", "One"),
        ("One. # Keep it short", "One."),
    ] {
        assert_eq!(loaded(&with_description(yaml)).fields.description, text);
    }
}
