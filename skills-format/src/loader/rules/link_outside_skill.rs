//! A link to another skill's file.

use super::{Fact, Findings, code};
use crate::loader::parse::links::Reach;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Links(links) = fact else { return };
    for (link, reach) in links.unreached() {
        if let Reach::OtherSkill(other) = reach
            && !findings.is_full()
        {
            let message = format!("{} belongs to the skill {}", code(&link.text), code(&other.name));
            findings.add_at(
                &links.body.target_span(link),
                message,
                "tell the model to load that skill by name",
            );
        }
    }
}

pub(super) const EXPLANATION: &str = r"# link-outside-skill

A link's file is embedded, but with another skill.

A skill's resources stop at its own folder, so the model cannot follow the link.
Name the other skill, which the model can then load, or copy the file.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
For storm damage, see [weather](../weather/SKILL.md).
```

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
For storm damage, load the `weather` skill.
```

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```
";
