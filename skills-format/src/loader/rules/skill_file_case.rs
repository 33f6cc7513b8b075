//! A `SKILL.md` in another letter case.

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;
use crate::path::SKILL_FILE;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn check(name: &str) -> Option<Finding> {
    (name != SKILL_FILE).then(|| {
        let message = format!("other loaders will not find {}", code(name));
        Finding::new(Rule::SkillFileCase, message, format!("rename it to `{SKILL_FILE}`"))
    })
}

const EXPLANATION: &str = r"# skill-file-case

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
