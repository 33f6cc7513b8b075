//! A name that is not the folder's.

use super::{Fact, Findings, advice, code};
use crate::name;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    let folder_name = &header.skill.name;
    if name::normalized(&header.document.fields.name) != name::normalized(folder_name) {
        advice::report_name(header, &format!("differs from its folder {}", code(folder_name)), findings);
    }
}

pub(super) const EXPLANATION: &str = r"# name-mismatch

The name differs from that of the skill's folder.

Some loaders go by the folder and some by the field, so the skill would have two
names. The two are compared after Unicode normalisation.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: wether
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
