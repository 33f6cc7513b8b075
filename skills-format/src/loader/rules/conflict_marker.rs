//! What a merge left behind.

use super::{Fact, Findings};
use crate::loader::parse::markdown::Markdown;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Body(body) = fact else { return };
    // A conflict in the frontmatter is also invalid YAML, but that finding does not name the cause.
    let frontmatter = Markdown::new(body.source, 0..body.span.start);
    let mut is_open = false;
    for span in frontmatter.delimiters().iter().chain(body.delimiters()) {
        let line = &body.source[span.clone()];
        let opens = is_marker(line, "<<<<<<<");
        if (opens || is_marker(line, ">>>>>>>")) && !body.is_in_code_block(span.start) {
            if opens || !is_open {
                let help = "resolve the conflict, and delete its markers";
                findings.add_at(span, "this line is the marker of a merge conflict", help);
            }
            is_open = opens;
        }
    }
}

/// Git writes seven signs and a label, or for a file that was also renamed, eight and `revision:path`.
fn is_marker(line: &str, signs: &str) -> bool {
    let (marker, label) = line.split_once(' ').unwrap_or((line, ""));
    marker
        .strip_prefix(signs)
        .is_some_and(|more| more.is_empty() || (more == &signs[..1] && label.contains(':')))
}

pub(super) const EXPLANATION: &str = r"# conflict-marker

The instructions hold a marker of a merge conflict.

The model would get both sides, and no word on which holds. One `<<<<<<<` or
`>>>>>>>` line is enough. An example in a code block passes.

## Bad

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
