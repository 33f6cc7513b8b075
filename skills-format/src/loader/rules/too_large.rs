//! Input past a limit. The loader stops where it meets one.

use super::{Fact, Findings, Phrase, code};
use crate::limits::{
    FILE_BYTES, FRONTMATTER_BYTES, FRONTMATTER_DEPTH, SKILL_FILE_BYTES, SKILL_FILES, TREE_BYTES, TREE_DEPTH,
};
use crate::loader::parse::{Error, Excess};
use crate::loader::scan::Note;
use crate::loader::tree::PathFlaw;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Scan(_, note) => check_note(note, findings),
        Fact::Unparsed(_, &Error::Limit(start, excess)) => {
            let size = FRONTMATTER_BYTES >> 10;
            let flaw = match excess {
                Excess::Size => format!("is over the limit of {size} KiB"),
                Excess::Aliases => format!("is over the limit of {size} KiB once its aliases are expanded"),
                Excess::Depth => format!("is nested past the limit of {FRONTMATTER_DEPTH} levels"),
            };
            let help = "keep only short fields there, and move data into a file of the skill";
            findings.add_at(&(start..start), format!("the frontmatter {flaw}"), help);
        }
        Fact::ImpossiblePath(path, PathFlaw::TooDeep) => {
            let message = format!("{} is past the limit of {TREE_DEPTH} folders deep", code(path));
            findings.add(message, "rename or remove it");
        }
        Fact::Tree(inspection, _) if inspection.is_too_large => {
            let help = Phrase::from("narrow the tree with ").option("include").text(" or ").option("exclude");
            findings
                .add(format!("the skills here hold more than the limit of {} GiB", TREE_BYTES >> 30), help);
        }
        _ => {}
    }
}

fn check_note(note: &Note, findings: &mut Findings<'_>) {
    let file =
        |size, limit: u64| format!("this file has {size} bytes, over the limit of {} MiB", limit >> 20);
    let too_many = |what| format!("this skill has more than the limit of {SKILL_FILES} {what}");
    let leave_out =
        || Phrase::from("leave out with ").option("exclude").text(" what the skill does not need");
    let (message, help) = match note {
        Note::LargeSkillFile(size) => {
            (file(size, SKILL_FILE_BYTES), "move the detail into files under `references/`".into())
        }
        Note::LargeResource(size) => (file(size, FILE_BYTES), Phrase::or_exclude("shrink it")),
        Note::TooManyFiles => (too_many("files"), leave_out()),
        Note::TooManyLinkedFolders => (too_many("folders behind symbolic links"), leave_out()),
        Note::DeepFolder => (
            format!("this folder is past the limit of {TREE_DEPTH} folders deep"),
            Phrase::or_exclude("flatten the tree"),
        ),
        _ => return,
    };
    findings.add(message, help);
}

pub(super) const EXPLANATION: &str = r#"# too-large

Frontmatter, a file, a skill or the tree is over a limit.

All of a skill goes into the binary or into memory, so a stray data set or a
YAML alias bomb has to stop early. The limits are:

- frontmatter: 16 KiB, also with its aliases expanded, and 64 levels deep
- `SKILL.md`: 1 MiB
- any other file: 64 MiB
- a skill: 10,000 files
- the tree: 1 GiB, and 64 folders deep

## Bad

```sh
truncate -s 100M skills/weather/history.db
```

## Good

```sh
truncate -s 100M skills/weather/history.db
```

```rust
skills!("skills", exclude = ["**/*.db"])
```
"#;
