//! A code block that never ends.

use super::{Check, Definition, Findings};
use crate::loader::finding::line_around;
use crate::loader::markdown::Markdown;

pub(crate) const RULE: Definition = Definition { check: Check::Body(check), explanation: EXPLANATION };

fn check(body: &Markdown<'_>, findings: &mut Findings<'_>) {
    let lines = body.delimiters().iter().map(|span| body.source[span.clone()].trim_ascii_start());
    let left_open = lines.fold(None, |open, line| match open {
        Some(fence) if closes(fence, line) => None,
        Some(fence) => Some(fence),
        None => fence_of(line),
    });
    // That count knows nothing of lists and quotes, so the parser has the last word.
    if left_open.is_some()
        && let Some((start, fence)) = body
            .code_blocks()
            .iter()
            .rev()
            .find_map(|block| Some((block.start, unclosed(&body.source[block.clone()])?)))
    {
        let help = format!("end it with a {fence} line (a block that shows another needs longer fences)");
        findings.add(&(start..line_around(body.source, start).end), "this code block is never closed", help);
    }
}

/// The opening fence of the code block `text`, if it has one and no closing one.
fn unclosed(text: &str) -> Option<&str> {
    let mut lines = text.trim_ascii().lines();
    let fence = fence_of(lines.next()?)?;
    let is_closed =
        lines.next_back().is_some_and(|last| closes(fence, last.trim_start_matches([' ', '\t', '>'])));
    (!is_closed).then_some(fence)
}

/// The fence with which `line` opens a block.
fn fence_of(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let language = line.trim_start_matches(sign);
    let fence = &line[..line.len() - language.len()];
    // With more backticks on the line, it is a code span.
    (fence.len() >= 3 && !(sign == '`' && language.contains('`'))).then_some(fence)
}

fn closes(fence: &str, line: &str) -> bool {
    line.starts_with(fence) && fence_of(line) == Some(line.trim_ascii_end())
}

const EXPLANATION: &str = r"# unclosed-fence

A code block in the instructions is never closed.

All that follows it reads as code, and its links go unchecked. A common cause is
a block that shows another: the inner closing fence ends the outer block, and
the outer one opens a new block. Give the outer block a longer fence.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
~~~sh
forecast Oslo

Then sum it up.
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
~~~sh
forecast Oslo
~~~

Then sum it up.
```
";
