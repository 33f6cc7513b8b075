//! A name that the specification does not allow.

use super::{Check, Definition, Findings};
use crate::loader::document::{Header, fixes};
use crate::loader::finding::code;
use crate::name;
use crate::validate::Flaw;

pub(crate) const RULE: Definition = Definition { check: Check::Header(check), explanation: EXPLANATION };

fn check(header: &Header<'_>, findings: &mut Findings<'_>) {
    for flaw in &header.flaws {
        if let Flaw::Name(flaw) = flaw {
            report(header, flaw, findings);
        }
    }
}

/// Reports the name, if there is one. `flaw` ends a sentence about it.
pub(super) fn report(header: &Header<'_>, flaw: &str, findings: &mut Findings<'_>) {
    let Some(span) = &header.document.name_span else { return };
    let (name, folder_name) = (&header.document.fields.name, &header.skill.name);
    let fix = fixes::name(header.source, span, name, folder_name);
    findings.add_with_fix(span, format!("the name {} {flaw}", code(name)), help(name, folder_name), fix);
}

/// One change that satisfies both rules on names, so that mending one does not break the other.
fn help(name: &str, folder_name: &str) -> String {
    if name::flaw(folder_name).is_none() {
        format!("write `name: {folder_name}`")
    } else if name::flaw(name).is_none() {
        format!("rename the folder to {}", code(name))
    } else if let Some(valid) = name::repaired(name) {
        format!("call the skill and its folder {}", code(&valid))
    } else {
        "name the skill and its folder with up to 64 lowercase letters, digits and single inner hyphens"
            .to_owned()
    }
}

const EXPLANATION: &str = r"# name-format

The name is not 1 to 64 lowercase letters, digits and single inner hyphens.

The Agent Skills specification asks for this form, and other loaders refuse any
other. Letters of any script count, caseless ones included.

## Bad

`skills/Weather_Report/SKILL.md`:

```markdown
---
name: Weather_Report
description: Gives the forecast for a city.
---
```

## Good

`skills/weather-report/SKILL.md`:

```markdown
---
name: weather-report
description: Gives the forecast for a city.
---
```
";
