//! Nothing to load where the user pointed.

use std::collections::HashSet;

use super::{Fact, Findings, InspectedFolder, Inspection, Locked, Part, Phrase, code};
use crate::limits::FINDINGS;
use crate::loader::parse::Mention;
use crate::loader::scan::Note;
use crate::path::SKILL_FILE;
use crate::suggest;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Scan(path, Note::Missing)
        | Fact::Source { folder: path, is_present: false, locked: Locked::NotFetched, .. } => {
            let help = Phrase::from("check the path; ").then(Part::RootBase);
            findings.add(Phrase::default().path(path).text(" does not exist"), help);
        }
        Fact::Scan(root, Note::RootIsNoFolder) => {
            findings
                .add(Phrase::default().path(root).text(" is not a folder"), "give the folder that holds it");
        }
        Fact::Layout { discovery, options, .. } if !options.may_be_empty => {
            let help =
                "a glob must match a skill's own folder, as `office/*` and `office/**` do for `office/pdf`";
            for glob in &discovery.unmatched_includes {
                findings.add(format!("the `include` glob {} matches no skill", code(glob)), help).about("");
            }
        }
        Fact::Choices { chosen, inspection, .. } => check_choices(chosen, inspection, findings),
        Fact::Outcome { has_skills: false, has_errors: false, manifest, skipped, options }
            if !options.may_be_empty =>
        {
            let help = match (manifest, skipped) {
                (Some(_), _) => {
                    "add a source with `path`, or with `cargo skills add`, and check the globs".into()
                }
                (None, Some(folder)) => Phrase::from("give one skill's own folder, such as ").path(folder),
                (None, None) => {
                    Phrase::from(format!("a skill is a folder with a `{SKILL_FILE}`; add one, or check "))
                        .option("exclude")
                }
            };
            let path = manifest.unwrap_or_default();
            findings.add(Phrase::from("there is no skill in ").path(path), help).about(path);
        }
        _ => {}
    }
}

/// Checks that each name in a source's `skills` is one that was found there, read or not.
fn check_choices(chosen: &[Mention], inspection: &Inspection, findings: &mut Findings<'_>) {
    let folders = || inspection.folders.iter();
    let found: HashSet<_> =
        folders().flat_map(InspectedFolder::names).chain(inspection.unread_names()).collect();
    for Mention { name, span } in chosen.iter().filter(|one| !found.contains(&*one.name)).take(FINDINGS) {
        let likely = suggest::likely(name, folders().map(|folder| folder.name.as_str()));
        let help = likely.map_or_else(|| "remove it".to_owned(), |likely| format!("write {}", code(likely)));
        findings.add_at(span, format!("the source has no skill {}", code(name)), help);
    }
}

pub(super) const EXPLANATION: &str = r#"# no-skills

The path is missing or holds no skill, or an `include` glob matches none.

A skill is a folder with a `SKILL.md`. An empty set nearly always comes from a
wrong path, and an agent would run without its skills and say nothing. The
macro's path is relative to the crate's `Cargo.toml`.

## Bad

```rust
skills!("skils")
```

## Good

```rust
skills!("skills")
```
"#;
