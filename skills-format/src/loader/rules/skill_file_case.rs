//! A `SKILL.md` in another letter case.

use super::{Fact, Findings, code};
use crate::path::SKILL_FILE;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Folder(folder) = fact else { return };
    let name = folder.skill_file.name();
    if name != SKILL_FILE {
        findings.add(
            format!("other loaders will not find {}", code(name)),
            format!("rename it to `{SKILL_FILE}`"),
        );
    }
}

pub(super) const EXPLANATION: &str = r"# skill-file-case

The skill's file is `skill.md`, or `SKILL.md` in some other letter case.

It is read all the same, but other loaders miss it on a file system that minds
case, as those of Linux do.

## Bad

`skills/weather/skill.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```
";
