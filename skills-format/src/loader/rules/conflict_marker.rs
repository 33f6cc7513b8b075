//! What a merge left behind.

use super::{Check, Definition, Findings};
use crate::loader::markdown::Markdown;

pub(crate) const RULE: Definition = Definition { check: Check::Body(check), explanation: EXPLANATION };

fn check(body: &Markdown<'_>, findings: &mut Findings<'_>) {
    let mut is_open = false;
    for span in body.delimiters() {
        let line = &body.source[span.clone()];
        let opens = is_marker(line, "<<<<<<<");
        if (opens || is_marker(line, ">>>>>>>")) && !body.is_in_code_block(span.start) {
            if opens || !is_open {
                let help = "resolve the conflict, and delete its markers";
                findings.add(span, "this line is the marker of a merge conflict", help);
            }
            is_open = opens;
        }
    }
}

/// Git writes exactly seven signs, and then a label.
fn is_marker(line: &str, signs: &str) -> bool {
    line.strip_prefix(signs).is_some_and(|label| label.is_empty() || label.starts_with(' '))
}

const EXPLANATION: &str = r"# conflict-marker

The instructions hold a marker of a merge conflict.

The model would get both sides, and no word on which holds. One `<<<<<<<` or
`>>>>>>>` line is enough. An example in a code block passes.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
cd skills/weather
printf '<<<<<<< HEAD\nUse Celsius.\n=======\nUse Kelvin.\n' >> SKILL.md
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Use Celsius.
```
";
