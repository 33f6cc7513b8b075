//! Nothing to load where the user pointed.

use super::{Check, Definition};
use crate::loader::finding::{Finding, Part, Phrase, code};
use crate::loader::rule::Rule;
use crate::path::SKILL_FILE;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// For a `path` that does not exist, which is empty for the root.
pub(crate) fn missing(path: &str) -> Finding {
    let help = Phrase::from("check the path; ").then(Part::RootBase);
    Finding::new(Rule::NoSkills, Phrase::default().path(path).text(" does not exist"), help)
}

pub(crate) fn root_is_no_folder() -> Finding {
    let message = Phrase::default().path("").text(" is not a folder");
    Finding::new(Rule::NoSkills, message, "give the folder that holds it")
}

pub(crate) fn unmatched_include(glob: &str) -> Finding {
    let help = "a glob must match a skill's own folder, as `office/*` and `office/**` do for `office/pdf`";
    Finding::new(Rule::NoSkills, format!("the `include` glob {} matches no skill", code(glob)), help)
}

/// `skipped` is the folder of a skill that is there, but is not the one that was asked for.
pub(crate) fn empty_tree(skipped: Option<&String>) -> Finding {
    let help = if let Some(folder) = skipped {
        Phrase::from("give one skill's own folder, such as ").path(folder)
    } else {
        Phrase::from(format!("a skill is a folder with a `{SKILL_FILE}`; add one, or check "))
            .option("exclude")
    };
    Finding::new(Rule::NoSkills, Phrase::from("there is no skill in ").path(""), help).about("")
}

pub(crate) fn empty_manifest(file: &str) -> Finding {
    let help = "add a source with `path`, or with `cargo skills add`, and check the globs";
    Finding::new(Rule::NoSkills, Phrase::from("there is no skill in ").path(file), help).about(file)
}

/// For a `name` in a source's `skills` that its folder does not have.
#[cfg(feature = "manifest")]
pub(crate) fn unknown_choice(name: &str, inspection: &crate::Inspection) -> Finding {
    let likely = crate::suggest::likely(name, inspection.folders.iter().map(|folder| folder.name.as_str()));
    let help = likely.map_or_else(|| "remove it".to_owned(), |likely| format!("write {}", code(likely)));
    Finding::new(Rule::NoSkills, format!("the source has no skill {}", code(name)), help)
}

const EXPLANATION: &str = r#"# no-skills

The path is missing or holds no skill, or an `include` glob matches none.

A skill is a folder with a `SKILL.md`. An empty set nearly always comes from a
wrong path, and an agent would run without its skills and say nothing. The
macro's path is relative to the crate's `Cargo.toml`.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skils")
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills")
```
"#;
