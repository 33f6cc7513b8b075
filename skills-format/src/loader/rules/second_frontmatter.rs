//! Another header among the instructions.

use std::ops::Range;

use super::{Fact, Findings};
use crate::loader::parse::markdown::Markdown;
use crate::loader::parse::{fields, sets_key};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Body(body) = fact else { return };
    let marked = fence_after_byte_order_mark(body);
    let fences = body.delimiters().iter().filter(|&span| &body.source[span.clone()] == "---");
    let fences = marked.iter().chain(fences);
    for (opening, closing) in fences.clone().zip(fences.skip(1)) {
        let between = body.source[opening.end..closing.start].trim_ascii_start();
        let is_set = |key| sets_key(between, key);
        // Further down, `---` is usually a rule between sections, so it takes more to be sure.
        let is_header = if opening.start == body.span.start {
            between.lines().find(|line| !line.starts_with('#')).is_some_and(starts_with_key)
                && fields::known_keys().any(is_set)
        } else {
            starts_with_key(between) && is_set("name") && is_set("description")
        };
        if is_header && !body.is_in_code_block(opening.start) {
            let message = "this second frontmatter is read as instructions, so its fields have no effect";
            findings.add_at(opening, message, "merge it into the first, or put an example in a code block");
        }
    }
}

/// A tool that puts a header above a file leaves that file's byte order mark before its first fence.
fn fence_after_byte_order_mark(body: &Markdown<'_>) -> Option<Range<usize>> {
    const FENCE: &str = "\u{feff}---";
    body.text().starts_with(FENCE).then(|| body.span.start..body.span.start + FENCE.len())
}

fn starts_with_key(text: &str) -> bool {
    let is_in_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    text.bytes().find(|byte| !is_in_key(byte)) == Some(b':')
}

pub(super) const EXPLANATION: &str = r"# second-frontmatter

The instructions hold another frontmatter.

Only the first is read, so the model gets the second as text and its fields have
no effect. It happens when a tool puts a header on a file that has one, or when
two skills are pasted together. An example in a code block passes.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Imported skill.
---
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
