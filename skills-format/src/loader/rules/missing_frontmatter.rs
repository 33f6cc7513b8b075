//! A `SKILL.md` whose header has no opening or no closing fence.

use std::ops::Range;

use super::{Check, Definition};
use crate::loader::finding::Finding;
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// `first` is the first line of `source` that is not blank.
pub(crate) fn unopened(source: &str, first: Range<usize>) -> Finding {
    let line = source[first.clone()].trim_end();
    let help = if line.starts_with("---\r") {
        "its lines end in a lone CR; save it with LF or CRLF line ends"
    } else if line.trim_start() == "---" {
        "remove the spaces before `---`"
    } else if line.starts_with("```") {
        "remove the code fence, so that the frontmatter stands between two `---` lines"
    } else {
        "start with a `---` line, then `name:` and `description:` lines, then another `---` line"
    };
    Finding::new(Rule::MissingFrontmatter, "the file does not start with a `---` line", help)
        .at(source, first)
}

/// `opening` is the line of the first fence.
pub(crate) fn unclosed(source: &str, opening: Range<usize>) -> Finding {
    let help = "add an unindented `---` line after the last field";
    Finding::new(Rule::MissingFrontmatter, "this `---` is never closed", help).at(source, opening)
}

const EXPLANATION: &str = r"# missing-frontmatter

A `SKILL.md` has no opening or no closing `---` line.

The name and description are read from between those two lines. Only blank lines
may come before the first, and neither may be indented.

## Bad

`skills/weather/SKILL.md`:

```markdown
# Weather

Look up the city first.
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
# Weather

Look up the city first.
```
";
