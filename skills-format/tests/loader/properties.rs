//! What holds for any `SKILL.md`, tried on seeded random ones.

use std::panic;

use fastrand::Rng;
use skills_format::{Fix, Level, MemoryTree, Options, Report, Rule, check, yaml_text};

use crate::fixture::{instructions, strings};

const CASES: u64 = 2000;

const SAMPLE: &str = r#"---
name: a
description: Does a thing,
  and 天气 too.
license: 'MIT'
compatibility: >-
  Any
  system
allowed-tools: Read Bash(git add:*)
tags: &tags [x, "y\n", 1.10]
metadata:
  again: *tags
  governance.max-retries: 1
governance:
  timeout: 2.5
  guardrails:
    - audit # always
checklist:
  - {id: one, item: First}
  - Second
---
See [this](SKILL.md#top), ![that][ref] and `[code](no.md)`.
Read `references/y.md` in ~/.claude/skills/a/references/x.md.
~~~
<<<<<<< HEAD
~~~

[ref]: https://example.com/x.png
"#;

/// What means something to YAML, Markdown or a terminal.
const PIECES: [&str; 44] = [
    "\n", "\n  ", "\n---\n", "\n...\n", " ", "\t", ":", ": ", "- ", "? ", ",", "#", " #", "\"", "'", "\\",
    "[", "]", "{", "}", "(", ")", "&tags ", "*tags", "!x ", "!!int ", "|", ">", "%", "~", "0", "true", "é",
    "天", "🦀", "\u{301}", "\0", "\u{1b}", "\u{85}", "\u{9b}", "\u{2028}", "\u{202e}", "\u{feff}",
    "](no.md)",
];

fn piece(rng: &mut Rng) -> &'static str {
    PIECES[rng.usize(..PIECES.len())]
}

/// The sample after a few edits. It has no CR.
fn mutated(rng: &mut Rng) -> String {
    let mut text = SAMPLE.to_owned();
    for _ in 0..rng.usize(1..5) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = if rng.bool() { start } else { text.floor_char_boundary(start + rng.usize(..20)) };
        text.replace_range(start..end, &piece(rng).repeat(rng.usize(..3)));
    }
    text
}

/// Checks the skill `a` with every rule on that is about its text.
fn read(bytes: &[u8]) -> Report {
    read_with(bytes, false)
}

fn read_with(bytes: &[u8], lenient: bool) -> Report {
    let outcome = panic::catch_unwind(|| {
        let mut tree = MemoryTree::new("skills");
        tree.insert("a/SKILL.md", bytes, false);
        tree.insert("a/references/x.md", &[], false);
        let options = Options {
            levels: vec![
                (Level::Warn, "non-portable-field".to_owned()),
                (Level::Allow, "unused-guardrail".to_owned()),
            ],
            tools: Some(strings(&["Read", "Bash"])),
            guardrails: Some(strings(&["audit"])),
            lenient,
            ..Options::default()
        };
        check(&tree, &options)
    });
    outcome.unwrap_or_else(|_| panic!("the loader panicked on \"{}\"", bytes.escape_ascii()))
}

#[test]
fn any_bytes_give_a_skill_or_an_error() {
    assert!(!read(SAMPLE.as_bytes()).has_errors());
    for mut rng in (0..CASES).map(Rng::with_seed) {
        let mut bytes = mutated(&mut rng).into_bytes();
        let index = rng.usize(..bytes.len());
        bytes[index] = if rng.bool() { b'\r' } else { rng.u8(..) };
        let report = read(&bytes);
        assert_eq!(report.skills.is_empty(), report.has_errors(), "{}", bytes.escape_ascii());
    }
}

#[test]
fn every_diagnostic_lies_in_the_file_and_is_safe_to_print() {
    for mut rng in (0..CASES).map(Rng::with_seed) {
        let text = mutated(&mut rng);
        for diagnostic in read(text.as_bytes()).diagnostics {
            let line = text.lines().nth(diagnostic.line().unwrap() - 1);
            let line = line.unwrap_or_else(|| panic!("past the end of {text:?}:\n{diagnostic}"));
            assert!((1..=line.chars().count() + 1).contains(&diagnostic.column().unwrap()), "{text:?}");
            assert!(line.contains(diagnostic.excerpt().unwrap()), "{text:?}");

            let place = format!("SKILL.md:{}:{}\n", diagnostic.line().unwrap(), diagnostic.column().unwrap());
            assert!(diagnostic.to_string().contains(&place), "{text:?}:\n{diagnostic}");
            let is_unsafe = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{202e}');
            assert!(!diagnostic.to_string().contains(is_unsafe), "{:?}", diagnostic.to_string());
        }
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let outcome = |text: &str| {
        let report = read(text.as_bytes());
        let skill = report.skills.first().map(|skill| {
            let mut fields = skill.fields.clone();
            fields.instructions = Some(instructions(skill).to_owned());
            (fields, skill.governance)
        });
        (skill, report.diagnostics)
    };
    // YAML does not fold a line end that follows U+2028, so this is the rare text that spans lines as written.
    let unfolded = "---\nname: 'a\u{2028}\nb'\n---\n".to_owned();
    for text in (0..CASES).map(|seed| mutated(&mut Rng::with_seed(seed))).chain([unfolded]) {
        let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(outcome(&saved_on_windows), outcome(&text), "{text:?}");
    }
}

#[test]
fn fixes_change_the_text_and_come_to_an_end() {
    let mut repairs = 0;
    for mut rng in (0..CASES).map(Rng::with_seed) {
        let repaired = |text: &String| {
            let report = read(text.as_bytes());
            let fix = report.diagnostics.iter().find_map(Fix::of)?;
            assert_eq!(fix.apply(&format!("\n\n{text}")), None, "the line has moved in {text:?}");
            Some(fix.apply(text).unwrap())
        };
        let versions: Vec<String> =
            std::iter::successors(Some(mutated(&mut rng)), repaired).take(10).collect();
        assert!(versions.len() < 10, "{versions:#?}");
        repairs += versions.len() - 1;
    }
    assert!(repairs > 0);
}

#[test]
fn lenient_reading_gives_what_the_fixed_file_would() {
    for mut rng in (0..CASES / 10).map(Rng::with_seed) {
        let saved = mutated(&mut rng)
            .replace(["name: a\n", "allowed-"][rng.usize(..2)], ["", "allowed_"][rng.usize(..2)]);
        let repaired =
            |text: &String| read(text.as_bytes()).diagnostics.iter().find_map(Fix::of)?.apply(text);
        let fixed = read(std::iter::successors(Some(saved.clone()), repaired).last().unwrap().as_bytes());
        let lenient = read_with(saved.as_bytes(), true);
        let outcome = |report: &Report| {
            report.skills.first().map(|skill| (skill.fields.clone(), instructions(skill).to_owned()))
        };
        assert_eq!(outcome(&lenient), outcome(&fixed), "{saved:?}");
        assert!(
            lenient.diagnostics.iter().all(|found| found.line() <= Some(saved.lines().count())),
            "{saved:?}"
        );
    }
}

#[test]
fn quoted_text_reads_back_unchanged() {
    for mut rng in (0..CASES).map(Rng::with_seed) {
        // The brackets keep the ends from being trimmed.
        let mut text = String::from('<');
        for _ in 0..rng.usize(..12) {
            text.push_str(piece(&mut rng));
            text.push(if rng.bool() { rng.char(..) } else { rng.char(..'\u{100}') });
        }
        text.push('>');
        let mut tree = MemoryTree::new("skills");
        let source = format!("---\nname: a\ndescription: {}\n---\n", yaml_text::quoted(&text));
        tree.insert("a/SKILL.md", source.into_bytes(), false);
        let levels = vec![(Level::Allow, Rule::HiddenText.to_string())];
        let report = check(&tree, &Options { levels, ..Options::default() });
        assert_eq!(report.diagnostics, [], "{text:?}");
        assert_eq!(report.skills[0].fields.description, text);
    }
}
