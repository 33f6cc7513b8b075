//! A required field that is absent or empty.

use super::{Fact, Findings};
use crate::loader::parse::repairs;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    let root = &header.frontmatter.root;
    for (key, content) in [
        ("name", "the name of the skill's folder"),
        ("description", "what the skill does and when to use it"),
    ] {
        let (span, flaw) = match root.entry(key) {
            Some((_, value)) if !value.is_empty() => continue,
            Some((written, _)) => (&written.span, "empty"),
            None => (&root.span, "missing"),
        };
        let fix = if key == "name" { repairs::missing_name(header) } else { None };
        let help = format!("set `{key}` to {content}");
        findings.add_with_fix(span, format!("the field `{key}` is {flaw}"), help, fix);
    }
}

pub(super) const EXPLANATION: &str = r"# missing-field

`name` or `description` is absent or empty.

These two are all that the model sees when it chooses a skill. The description
should say what the skill does and when to use it.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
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
