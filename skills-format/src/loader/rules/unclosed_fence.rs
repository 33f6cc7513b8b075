//! A code block that never ends.

use super::{Fact, Findings};
use crate::loader::parse::line_around;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Body(body) = fact else { return };
    let (mut open, mut may_run_on) = (None, false);
    for line in body.delimiters().iter().map(|span| body.source[span.clone()].trim_ascii_start()) {
        match open {
            Some(fence) if closes(fence, line) => open = None,
            Some(fence) => may_run_on |= fence_of(line) == Some(fence),
            None => open = fence_of(line),
        }
    }
    if open.is_none() && !may_run_on {
        return;
    }
    // That count knows nothing of lists and quotes, so the parser has the last word.
    let mut blocks = body.code_blocks().iter().map(|block| (block.start, &body.source[block.clone()]));
    let never_closed = (blocks.clone().rev().filter(|_| open.is_some()))
        .find_map(|(start, text)| Some((start, unclosed(text)?, "this code block is never closed")));
    let runs_on = || {
        let message = "this code block is not closed before the next one opens";
        blocks.find_map(|(start, text)| Some((start, opened_twice(text)?, message)))
    };
    if let Some((start, fence, message)) = never_closed.or_else(runs_on) {
        let help = format!("end it with a {fence} line (a block that shows another needs longer fences)");
        findings.add_at(&(start..line_around(body.source, start).end), message, help);
    }
}

/// The opening fence of the code block `text`, if an unindented line in it is that fence with a language.
fn opened_twice(text: &str) -> Option<&str> {
    let mut lines = text.lines();
    let fence = fence_of(lines.next()?)?;
    lines.any(|line| fence_of(line) == Some(fence) && !closes(fence, line)).then_some(fence)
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

pub(super) const EXPLANATION: &str = r"# unclosed-fence

A code block in the instructions is never closed, or not before the next opens.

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
