//! A time is above zero, means the same in a `SKILL.md`, and reads back from the form that the runtime writes.

#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use skills_format::governance::{self, parse_duration};
use skills_format::yaml_text;
use skills_fuzz::{read, source};

fuzz_target!(|text: &str| {
    let time = parse_duration(text.trim());
    let report = read(source(&format!("governance:\n  timeout: {}", yaml_text::quoted(text)), ""));
    assert_eq!(report.has_errors(), time.is_none() && !text.trim().is_empty());
    let Some(time) = time else { return };

    assert!(!time.is_zero());
    let limits = report.skills[0].governance;
    assert_eq!(limits.timeout(), Some(time));
    assert!(governance::entries(limits).map(|(_, written)| parse_duration(&written)).eq([Some(time)]));
    if let Some(Ok(milliseconds)) = text.strip_suffix("ms").map(str::parse::<u32>) {
        assert_eq!(time, Duration::from_millis(milliseconds.into()));
    }
});
