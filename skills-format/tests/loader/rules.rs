//! Each rule's explanation is true. `UPDATE_EXPECT=1` rewrites the snapshots, for review.

use std::collections::BTreeSet;
use std::fs;

use expect_test::expect_file;
use skills_format::{Level, Rule};

use crate::example;
use crate::fixture::{NOTHING, found};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn a_bad_example_fires_its_rule_and_no_other() {
    for &rule in Rule::ALL {
        let Some(report) = example::run(rule, "Bad") else { continue };
        let fired: BTreeSet<&str> = report.diagnostics.iter().map(|found| found.rule().name()).collect();
        assert_eq!(fired, BTreeSet::from([rule.name()]));
        assert_eq!(report.has_errors(), rule.default_level() >= Level::Deny, "{rule}");

        let rendered: Vec<String> = report.diagnostics.iter().map(|found| format!("{found}\n")).collect();
        expect_file![format!("{CRATE}/tests/loader/snapshots/{rule}.txt")].assert_eq(&rendered.join("\n"));
    }
}

#[test]
fn a_good_example_fires_nothing() {
    for &rule in Rule::ALL {
        let Some(report) = example::run(rule, "Good") else { continue };
        assert_eq!(found(&report), NOTHING, "{rule}");
    }
}

#[test]
fn an_explanation_has_its_title_and_fits_a_terminal() {
    for &rule in Rule::ALL {
        assert!(rule.explanation().starts_with(&format!("# {rule}\n\n")), "{rule}");
        for line in rule.explanation().lines() {
            assert!(line.chars().count() <= 80, "{rule}: {line}");
        }
    }
}

#[test]
fn every_snapshot_belongs_to_a_rule() {
    for entry in fs::read_dir(format!("{CRATE}/tests/loader/snapshots")).unwrap() {
        let file = entry.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert_eq!(name.parse().map(Rule::name), Ok(name));
    }
}
