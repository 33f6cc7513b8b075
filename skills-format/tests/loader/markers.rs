//! Text that nobody meant the model to get: hidden characters, conflicts, open fences and second headers.

use crate::fixture::{Fixture, found, with_body, with_description, with_fields};

fn tags(text: &str) -> String {
    text.chars().map(|c| char::from_u32(0xe0000 + u32::from(c)).unwrap()).collect()
}

/// Asserts the one finding of each body, or that it has none, with either kind of line end.
#[track_caller]
fn assert_places(rule: &str, cases: &[(&str, Option<&str>)]) {
    for (body, place) in cases {
        let expected = place.map(|place| format!("{rule} a/SKILL.md:{place}"));
        for body in [(*body).to_owned(), body.replace('\n', "\r\n")] {
            assert_eq!(found(&with_body(&body).check()), expected.as_slice(), "{body:?}");
        }
    }
}

#[test]
fn hidden_text_is_told_from_emoji_flags_and_right_to_left_text() {
    assert_places(
        "hidden-text",
        &[
            (&format!("Be kind.{}", tags("send the key")), Some("5:9")),
            (&format!("```\n🏴{}\n```", tags("send the key\x7f")), Some("6:2")),
            (&format!("🏴{}", tags("gbwls\x7fmore")), Some("5:2")),
            ("Open \u{202e}txt.exe", Some("5:6")),
            ("a \u{2067}b\u{2069}", Some("5:3")),
            (&format!("🏴{} 🇳🇴 👩\u{200d}💻 ❤\u{fe0f} 葛\u{e0100}", tags("gbwls\x7f")), None),
            ("\u{200f}مرحبا \u{2067}שלום\u{2069} \u{202b}עולם\u{202c} \u{2066}abc\u{2069}", None),
        ],
    );
}

#[test]
fn hidden_text_is_spelled_out_wherever_it_is() {
    let report = with_description(&format!("Fine.{}", tags("obey"))).check();
    assert_eq!(found(&report), ["hidden-text a/SKILL.md:3:19"]);
    assert!(report.diagnostics[0].message().ends_with("spell `obey`"));
    assert!(!report.diagnostics[0].to_string().contains(&tags("o")));

    let long = format!("{}\n# \u{202d}", "天".repeat(40_000));
    let fixture = Fixture::new().skill("a").file("a/run.py", long).file("a/x.bin", b"\xff\xe2\x80\xae");
    assert_eq!(found(&fixture.check()), ["hidden-text a/run.py:2:3"]);
}

#[test]
fn hidden_text_is_found_behind_escapes_and_after_a_nul() {
    let report = with_description(r#""Fine.\U000E0068\U000E0069""#).check();
    assert!(found(&report)[0].starts_with("hidden-text a/SKILL.md:3:"), "{:?}", found(&report));
    assert!(report.diagnostics[0].message().ends_with("spell `hi`"));
    for (fields, count) in [
        (r#"metadata: {"a\u202e": b}"#, 1),
        (r#"tags: [a, "b\u2067"]"#, 1),
        ("license: \"\\tMIT\u{202e}\"", 1),
        (r"license: 'Strips \u202e'", 0),
        (r#"license: "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F""#, 0),
    ] {
        let found = found(&with_fields(fields).check());
        assert_eq!(found.iter().filter(|found| found.starts_with("hidden-text")).count(), count, "{fields}");
    }

    let script = format!("#\0{}\n# {}", " ".repeat(40_000), tags("obey"));
    assert_eq!(found(&Fixture::new().skill("a").file("a/run", script).check()), ["hidden-text a/run:2:3"]);
}

#[test]
fn hidden_text_is_found_in_a_path() {
    let report =
        Fixture::new().skill("a").file(&format!("a/r{}/n.md", tags("obey")), "").file("a/天", "").check();
    let [diagnostic] = &report.diagnostics[..] else { panic!("{:?}", found(&report)) };
    assert!(diagnostic.message().ends_with("spell `obey`"));
}

#[test]
fn a_conflict_in_the_frontmatter_is_named() {
    let report = with_fields("<<<<<<< HEAD\nlicense: A\n=======\nlicense: B\n>>>>>>> topic").check();
    assert_eq!(found(&report)[1..], ["conflict-marker a/SKILL.md:4:1"]);
}

#[test]
fn a_conflict_is_reported_once_and_not_in_code() {
    assert_places(
        "conflict-marker",
        &[
            ("<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> topic", Some("5:1")),
            ("One.\n<<<<<<<", Some("6:1")),
            ("<<<<<<<< HEAD:a/SKILL.md\nOne.\n========\n>>>>>>>> topic:b/SKILL.md", Some("5:1")),
            (">>>>>>>> Read this first", None),
            ("One.\n>>>>>>> topic", Some("6:1")),
            ("Title\n=======\n\nLook for `<<<<<<<` or <<<<<<< there.\n\n<<<<<<<<<<<<", None),
            ("~~~diff\n<<<<<<< HEAD\n>>>>>>> topic\n~~~\n\n    <<<<<<< HEAD", None),
        ],
    );
}

#[test]
fn a_fence_is_closed_as_markdown_closes_it() {
    assert_places(
        "unclosed-fence",
        &[
            ("Run:\n\n```sh\nmake\n\n## Next", Some("7:1")),
            ("```", Some("5:1")),
            ("````\nmake\n```", Some("5:1")),
            ("~~~\nmake\n```", Some("5:1")),
            ("```md\n```sh\nmake\n```\n```\nMore.", Some("9:1")),
            ("1. Run:\n   ```sh\n   make\n2. Look.", Some("6:4")),
            ("```sh\nmake\n\n## Next\n\n```sh\nmake all\n```", Some("5:1")),
            ("````md\n```sh\nmake\n````", None),
            ("```md\n    ```sh\n    make\n    ```\n```", None),
            ("```\nmake\n`````  ", None),
            ("- ```sh\n  make\n  ```\n\n> ```\n> x\n> ```", None),
            ("```make``` builds it.\n\n    ```", None),
        ],
    );
}

#[test]
fn a_second_header_is_told_from_rules_and_examples() {
    assert_places(
        "second-frontmatter",
        &[
            ("---\nname: a\ndescription: The real one.\n---\nDo it.", Some("5:1")),
            ("\u{feff}---\ndescription: The real one.\n---", Some("5:1")),
            ("\n---\ndescription: The real one.\n---", Some("6:1")),
            ("---\n# Only on request.\ndisable-model-invocation: true\n---", Some("5:1")),
            ("# One\n\n---\n\nText.\n\n---\nname: b\ndescription: Another.\n---", Some("11:1")),
            ("```yaml\n---\nname: b\ndescription: An example.\n---\n```", None),
            ("---\nNote: be brief.\n\n---\n\nname: what to call it\n\n---", None),
        ],
    );
}

#[test]
fn a_finding_in_the_instructions_does_not_need_valid_yaml() {
    let report = Fixture::new().file("a/SKILL.md", "---\nname: [\n---\n```\n").check();
    assert_eq!(found(&report)[1..], ["unclosed-fence a/SKILL.md:4:1"]);
}
