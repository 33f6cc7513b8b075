//! Input past a limit. The loader stops where it meets one.

use super::{Check, Definition};
use crate::limits::{
    FILE_BYTES, FRONTMATTER_BYTES, FRONTMATTER_DEPTH, SKILL_FILE_BYTES, SKILL_FILES, TREE_BYTES, TREE_DEPTH,
};
use crate::loader::document::Excess;
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn frontmatter(excess: Excess) -> Finding {
    let size = FRONTMATTER_BYTES >> 10;
    let flaw = match excess {
        Excess::Size => format!("is over the limit of {size} KiB"),
        Excess::Aliases => format!("is over the limit of {size} KiB once its aliases are expanded"),
        Excess::Depth => format!("is nested past the limit of {FRONTMATTER_DEPTH} levels"),
    };
    let help = "keep only short fields there, and move data into a file of the skill";
    Finding::new(Rule::TooLarge, format!("the frontmatter {flaw}"), help)
}

pub(crate) fn skill_file(size: u64) -> Finding {
    file(size, SKILL_FILE_BYTES, "move the detail into files under `references/`".into())
}

pub(crate) fn resource(size: u64) -> Finding {
    file(size, FILE_BYTES, Phrase::or_exclude("shrink it"))
}

fn file(size: u64, limit: u64, help: Phrase) -> Finding {
    Finding::new(
        Rule::TooLarge,
        format!("this file has {size} bytes, over the limit of {} MiB", limit >> 20),
        help,
    )
}

/// `what` is the plural of what the skill has too many of.
pub(crate) fn skill(what: &str) -> Finding {
    let help = Phrase::from("leave out with ").option("exclude").text(" what the skill does not need");
    Finding::new(Rule::TooLarge, format!("this skill has more than the limit of {SKILL_FILES} {what}"), help)
}

pub(crate) fn deep_folder() -> Finding {
    let message = format!("this folder is past the limit of {TREE_DEPTH} folders deep");
    Finding::new(Rule::TooLarge, message, Phrase::or_exclude("flatten the tree"))
}

pub(crate) fn deep_path(path: &str) -> Finding {
    let message = format!("{} is past the limit of {TREE_DEPTH} folders deep", code(path));
    Finding::new(Rule::TooLarge, message, "rename or remove it")
}

pub(crate) fn tree() -> Finding {
    let message = format!("the skills here hold more than the limit of {} GiB", TREE_BYTES >> 30);
    let help = Phrase::from("narrow the tree with ").option("include").text(" or ").option("exclude");
    Finding::new(Rule::TooLarge, message, help).about("")
}

const EXPLANATION: &str = r#"# too-large

Frontmatter, a file, a skill or the tree is over a limit.

All of a skill goes into the binary or into memory, so a stray data set or a
YAML alias bomb has to stop early. The limits are:

- frontmatter: 16 KiB, also with its aliases expanded, and 64 levels deep
- `SKILL.md`: 1 MiB
- any other file: 64 MiB
- a skill: 10,000 files
- the tree: 1 GiB, and 64 folders deep

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
truncate -s 100M skills/weather/history.db
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
truncate -s 100M skills/weather/history.db
```

```rust
skills!("skills", exclude = ["**/*.db"])
```
"#;
