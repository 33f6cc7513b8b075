//! `allowed-tools`: splitting loses only separators, and the entries mean the same when written as a list.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skills_format::fields::tool_name;
use skills_format::yaml_text::quoted;
use skills_format::{Rule, limits};
use skills_fuzz::{assert_well_placed, read, source};

fuzz_target!(|text: &str| {
    let Some(tools) = entries(&quoted(text)) else { return };
    let words = |text: &str| text.replace(|c: char| c == ',' || c.is_whitespace(), "");
    assert_eq!(words(&tools.concat()), words(text));

    let items: Vec<String> = tools.iter().map(|tool| quoted(tool)).collect();
    for written in [quoted(&tools.join(" ")), format!("[{}]", items.join(", "))] {
        assert!(entries(&written).is_none_or(|again| again == tools), "{written} for {tools:?}");
    }
});

/// The entries of this value, unless it is too large. Each that names no known tool must be reported.
fn entries(value: &str) -> Option<Vec<String>> {
    let source = source(&format!("allowed-tools: {value}"), "");
    let mut report = read(&source);
    assert_well_placed(&report, &source);
    let count = |rule| report.diagnostics.iter().filter(|found| found.rule() == rule).count();
    let unknown = count(Rule::UnknownTool);
    assert_eq!(report.has_errors(), count(Rule::TooLarge) > 0);

    let tools = report.skills.pop()?.fields.allowed_tools;
    let is_unknown = |tool: &&String| !matches!(tool_name(tool), "Read" | "Bash");
    assert_eq!(tools.iter().filter(is_unknown).take(limits::FINDINGS).count(), unknown);
    Some(tools)
}
