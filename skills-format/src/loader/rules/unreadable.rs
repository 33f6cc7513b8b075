//! A file or folder whose content cannot be had.

use std::io;

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn refused(error: &io::Error) -> Finding {
    let help = Phrase::or_exclude("check its permissions");
    Finding::new(Rule::Unreadable, format!("this cannot be read: {error}"), help)
}

pub(crate) fn special_file(name: &str) -> Finding {
    let message = format!("{} is not a regular file", code(name));
    Finding::new(Rule::Unreadable, message, Phrase::or_exclude("remove it"))
}

pub(crate) fn skill_file_is_folder() -> Finding {
    Finding::new(Rule::Unreadable, "this is a folder, not a file", "put the skill's text in its place")
}

pub(crate) fn changed() -> Finding {
    Finding::new(Rule::Unreadable, "this file changed while it was read", "try again")
}

/// For a path that no disk could hold, but an archive can. `flaw` ends a sentence about it.
pub(crate) fn impossible_path(path: &str, flaw: &str) -> Finding {
    Finding::new(Rule::Unreadable, format!("{} {flaw}", code(path)), "rename or remove it")
}

const EXPLANATION: &str = r#"# unreadable

A file or folder cannot be read, or is not a regular file.

A skill is loaded whole or not at all. A FIFO, socket or device has no fixed
content, and reading one could block the build. Mend the permissions, remove the
entry, or leave it out with `exclude`.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
mkfifo skills/weather/updates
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
mkfifo skills/weather/updates
```

```rust
skills!("skills", exclude = ["weather/updates"])
```
"#;
