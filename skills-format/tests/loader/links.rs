//! Markdown links in the instructions.

use skills_format::Options;

use crate::fixture::{NOTHING, found, help, strings, with_body};

#[test]
fn a_link_to_an_embedded_file_is_fine_however_it_is_written() {
    for link in [
        "[x](r/b.md)",
        "[x](./r/my%20notes.md#top)",
        "[x](<r/my notes.md> \"title\")",
        "![x]({baseDir}/r/b.md?raw=1)",
        "[x](r\\b.md)",
        "[x](../a/r/b.md)",
        "[x](SKILL.md#top)",
        "[x](r/cafe\u{301}.md)",
        "[x]\n\n[x]: r/b.md",
    ] {
        let fixture =
            with_body(link).file("a/r/b.md", "").file("a/r/my notes.md", "").file("a/r/caf\u{e9}.md", "");
        assert_eq!(found(&fixture.check()), NOTHING, "{link}");
        assert_eq!(found(&fixture.check_at("a")), NOTHING, "{link}");
    }
}

#[test]
fn what_is_not_a_link_to_a_file_is_not_checked() {
    for body in [
        "[x](https://example.com/no.md) [x](mailto:a@example.com) <a@example.com> [x](/no.md)",
        "[x](#no.md) [x](url) [x](v1.2) [x](folder/) [x]()",
        "[x]({name}.md) [x]($HOME/no.md) [x](.../no.md)",
        "`[x](no.md)` \\[x](no.md)",
        "```\n[x](no.md)\n```",
        "Text.\n\n    [x](no.md)",
        "<!-- [x](no.md) -->",
    ] {
        assert_eq!(found(&with_body(body).check()), NOTHING, "{body}");
    }
}

#[test]
fn a_broken_link_is_reported_at_its_target() {
    for (body, place) in [
        ("[no.md](no.md)", "5:9"),
        ("天气 ![x](no.png)", "5:9"),
        ("[x](no.md \"see no.md\")", "5:5"),
        ("[x]({baseDir}/no.md#top)", "5:5"),
        ("[x](../../no.md)", "5:5"),
        ("[x](\nno.md)", "6:1"),
        ("| a |\n|---|\n| [x](no.md) |", "7:7"),
        ("[x] and [y][x]\n\n[x]: no.md", "7:6"),
        ("[![x](no.png)](https://example.com/no.png)", "5:7"),
    ] {
        assert_eq!(found(&with_body(body).check()), [format!("broken-link a/SKILL.md:{place}")], "{body}");
    }
}

#[test]
fn the_help_fits_the_cause() {
    let options = Options { exclude: strings(&["**/*.psd"]), ..Options::default() };
    for (target, advice) in [
        ("r/FORMS.md", "link to `r/forms.md`"),
        ("forms.md", "link to `r/forms.md`"),
        ("r/form.md", "add the file or link to `r/forms.md`"),
        ("logo.psd", "the file exists but is left out; embed it or remove the link"),
        ("../common/n.md", "copy the file into this skill's folder and link to it there"),
        ("unheard-of.md", "add the file or remove the link"),
    ] {
        let files = ["a/r/forms.md", "a/logo.psd", "a/logo.png", "common/n.md"];
        let fixture =
            files.iter().fold(with_body(&format!("[x]({target})")), |tree, file| tree.file(file, ""));
        assert_eq!(help(&fixture.check_with(&options)), advice);
    }
}

#[test]
fn a_link_into_another_skill_is_a_warning_only_if_the_file_is_embedded() {
    let fixture = with_body("[x](../b/n.md)\n[x](../b/N.md)").skill("b").file("b/n.md", "");
    assert_eq!(found(&fixture.check()), ["link-outside-skill a/SKILL.md:5:5", "broken-link a/SKILL.md:6:5"]);
    let report = fixture.check_with(&Options { include: strings(&["a"]), ..Options::default() });
    assert_eq!(found(&report), ["broken-link a/SKILL.md:5:5", "broken-link a/SKILL.md:6:5"]);
}

#[test]
fn a_place_far_into_a_long_line_is_printed_with_its_true_column() {
    let report = with_body(&format!("{} [x](no.md)", "天".repeat(5000))).check();
    let diagnostic = &report.diagnostics[0];
    for printed in [diagnostic.to_string(), diagnostic.render_bare(), diagnostic.render_styled()] {
        assert!(printed.contains("skills/a/SKILL.md:5:5006\n"), "{printed}");
        assert!(printed.len() < 1000, "{printed}");
    }
}
