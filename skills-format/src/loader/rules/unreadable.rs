//! A file or folder whose content cannot be had.

use super::{Fact, Findings, Phrase, code};
use crate::loader::scan::Note;
use crate::loader::tree::PathFlaw;
use crate::path;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Scan(_, Note::Refused(error)) => {
            findings.add(format!("this cannot be read: {error}"), Phrase::or_exclude("check its permissions"))
        }
        Fact::Scan(file, Note::SpecialFile) => {
            let message = format!("{} is not a regular file", code(path::file_name(file)));
            findings.add(message, Phrase::or_exclude("remove it"))
        }
        Fact::Scan(_, Note::SkillFileIsFolder) => {
            findings.add("this is a folder, not a file", "put the skill's text in its place")
        }
        Fact::Scan(_, Note::Changed) => findings.add("this file changed while it was read", "try again"),
        Fact::ImpossiblePath(file, PathFlaw::NotPlain) => {
            findings.add(format!("{} is not a plain path below the root", code(file)), "rename or remove it")
        }
        Fact::ImpossiblePath(file, PathFlaw::Clash) => {
            findings.add(format!("{} clashes with another file", code(file)), "rename or remove it")
        }
        _ => return,
    };
}

pub(super) const EXPLANATION: &str = r#"# unreadable

A file or folder cannot be read, or is not a regular file.

A skill is loaded whole or not at all. A FIFO, socket or device has no fixed
content, and reading one could block the build. Mend the permissions, remove the
entry, or leave it out with `exclude`.

## Bad

```sh
mkfifo skills/weather/updates
```

## Good

```sh
mkfifo skills/weather/updates
```

```rust
skills!("skills", exclude = ["weather/updates"])
```
"#;
