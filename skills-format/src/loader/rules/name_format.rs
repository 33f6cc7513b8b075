//! A name that the specification does not allow.

use super::{Fact, Findings, advice};
use crate::validate::Flaw;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    for flaw in &header.frontmatter.flaws {
        if let Flaw::Name(flaw) = flaw {
            advice::report_name(header, flaw, findings);
        }
    }
}

pub(super) const EXPLANATION: &str = r"# name-format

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
