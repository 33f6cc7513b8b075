//! `--fix`: repairs come to an end, remove their finding, and lose nothing that the author wrote.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skills_format::{Fix, Rule};
use skills_fuzz::{instructions, read, saved_on_windows};

const MOST_ROUNDS: usize = 64;

fuzz_target!(|text: &str| {
    let mut text = text.to_owned();
    for _ in 0..MOST_ROUNDS {
        let Some(repaired) = repair(&text) else { return };
        text = repaired;
    }
    panic!("the repairs do not end: {text:?}");
});

fn repair(text: &str) -> Option<String> {
    let before = read(text);
    let (finding, fix) = before.diagnostics.iter().find_map(|found| Some((found, Fix::of(found)?)))?;
    let repaired = fix.apply(text).expect("a fix applies to the text that it was made for");
    let after = read(&repaired);
    assert!(!after.diagnostics.contains(finding), "{finding}\nis still in {repaired:?}");

    let is_unparsed = |rule| matches!(rule, Rule::InvalidYaml | Rule::MissingFrontmatter);
    if !is_unparsed(finding.rule()) {
        assert!(!after.diagnostics.iter().any(|found| is_unparsed(found.rule())), "{repaired:?}");
    }
    let lost = text.lines().filter(|&line| !repaired.lines().any(|kept| kept == line));
    assert!(lost.count() <= 1, "{repaired:?}");
    if let ([before], [after]) = (&*before.skills, &*after.skills) {
        assert_eq!(instructions(before), instructions(after));
        assert_eq!(before.fields.description, after.fields.description);
    }
    if let Some(other) = saved_on_windows(text) {
        assert_eq!(fix.apply(&other), saved_on_windows(&repaired));
    }
    Some(repaired)
}
