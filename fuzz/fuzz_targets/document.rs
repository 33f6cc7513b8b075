//! Fences and field shapes: any bytes give a sound skill or a well-placed error, whatever the line ends.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{Map, Value};
use skills_format::fields::Fields;
use skills_format::pack::{self, Pack};
use skills_format::{CheckedSkill, name};
use skills_fuzz::{assert_well_placed, instructions, read, saved_on_windows};

fuzz_target!(|bytes: &[u8]| {
    let report = read(bytes);
    assert_eq!(report.skills.is_empty(), report.has_errors());
    assert_well_placed(&report, &String::from_utf8_lossy(bytes));
    report.skills.iter().for_each(assert_sound);

    if let Some(text) = str::from_utf8(bytes).ok().and_then(saved_on_windows) {
        let other = read(text);
        assert_eq!(other.diagnostics, report.diagnostics);
        for (other, skill) in other.skills.into_iter().zip(report.skills) {
            assert_eq!((instructions(&other), other.governance), (instructions(&skill), skill.governance));
            assert_eq!(Fields { instructions: None, ..other.fields }, skill.fields);
        }
    }
});

fn assert_sound(skill: &CheckedSkill) {
    let fields = &skill.fields;
    assert_eq!(name::flaw(&fields.name), None);
    assert_eq!(instructions(skill), instructions(skill).trim());
    let optional = [&fields.license, &fields.compatibility, &fields.version, &fields.author];
    let lists = [&fields.tags, &fields.allowed_tools, &fields.guardrails];
    for text in optional.into_iter().flatten().chain(lists.into_iter().flatten()).chain([&fields.description])
    {
        assert!(!text.is_empty() && text == text.trim(), "{text:?}");
    }
    if let Some(json) = &fields.frontmatter {
        serde_json::from_str::<Map<String, Value>>(json).unwrap();
    }

    let (tables, sources) = (pack::tables(std::slice::from_ref(skill)), [skill.source.as_bytes()]);
    let read = Pack::with_files(&tables, &sources, &[])
        .skills(|row| pack::read_fields(row.fields, row.source.stored));
    assert_eq!(read, Some(vec![Some(fields.clone())]));
}
