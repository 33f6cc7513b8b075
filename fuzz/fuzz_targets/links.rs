//! Link targets: the scan that spares the Markdown parser never changes what is found.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skills_fuzz::{assert_well_placed, read, source};

fuzz_target!(|body: &str| {
    let [scanned, parsed] =
        ["`no lookalike`", "`[a](lost.md)`"].map(|first| source("", &format!("{first}\n\n{body}")));
    let report = read(&scanned);
    assert_well_placed(&report, &scanned);
    assert_eq!(report.diagnostics, read(parsed).diagnostics);
});
