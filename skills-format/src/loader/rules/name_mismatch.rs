//! A name that is not the folder's.

use super::{Check, Definition, Findings, name_format};
use crate::loader::document::Header;
use crate::loader::finding::code;
use crate::name;

pub(crate) const RULE: Definition = Definition { check: Check::Header(check), explanation: EXPLANATION };

fn check(header: &Header<'_>, findings: &mut Findings<'_>) {
    let folder_name = &header.skill.name;
    if name::normalized(&header.document.fields.name) != name::normalized(folder_name) {
        name_format::report(header, &format!("differs from its folder {}", code(folder_name)), findings);
    }
}

const EXPLANATION: &str = r"# name-mismatch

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
