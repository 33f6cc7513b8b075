//! A `SKILL.md` whose header has no opening or no closing fence.

use std::ops::Range;

use super::{Check, Definition, lfs_pointer};
use crate::loader::document;
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// `first` is the first line of `source` that is not blank.
pub(crate) fn unopened(source: &str, first: Range<usize>) -> Finding {
    let line = source[first.clone()].trim_end();
    let help = if line.starts_with("---\r") {
        "its lines end in a lone CR; save it with LF or CRLF line ends"
    } else if line.trim_start() == "---" {
        "remove the spaces before `---`"
    } else if is_mistyped_fence(line) {
        "write exactly three hyphens"
    } else if lfs_pointer::is_pointer(source.as_bytes()) {
        &format!("it is a Git LFS pointer; {}", lfs_pointer::HELP)
    } else if source.trim_end() == line && line.ends_with("/SKILL.md") {
        "git checked out a symbolic link as text; run `git config core.symlinks true` and check it out again"
    } else if line.starts_with("```") {
        "remove the code fence, so that the frontmatter stands between two `---` lines"
    } else if let Some(fence) = source.find("\n---")
        && document::has_name_and_description(&source[fence + 1..])
    {
        "move the comment or text that is above the frontmatter to below its closing `---`"
    } else {
        "start with a `---` line, then `name:` and `description:` lines, then another `---` line"
    };
    Finding::new(Rule::MissingFrontmatter, "the file does not start with a `---` line", help)
        .at(source, first)
}

/// `opening` is the line of the first fence.
pub(crate) fn unclosed(source: &str, opening: Range<usize>) -> Finding {
    mistyped_closing(source, opening.end..source.len()).unwrap_or_else(|| {
        let help = "add an unindented `---` line after the last field";
        Finding::new(Rule::MissingFrontmatter, "this `---` is never closed", help).at(source, opening)
    })
}

/// The line that was meant as the closing fence, if there is one where the fields in the bytes `span` end.
pub(crate) fn mistyped_closing(source: &str, span: Range<usize>) -> Option<Finding> {
    let mut start = span.start;
    for line in source[span].split_inclusive('\n') {
        let text = line.trim_end();
        if is_mistyped_fence(text) {
            let message = format!("{} does not close the frontmatter", code(text));
            let finding = Finding::new(Rule::MissingFrontmatter, message, "write exactly `---` on this line");
            return Some(finding.at(source, start..start + text.len()));
        }
        // A line that cannot be part of a field is the start of the instructions.
        if !(text.is_empty() || text.contains(':') || text.starts_with([' ', '\t', '-', '#'])) {
            break;
        }
        start += line.len();
    }
    None
}

/// Too few or too many hyphens, or the dash that a word processor makes of them.
fn is_mistyped_fence(line: &str) -> bool {
    !matches!(line, "" | "-") && line.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

const EXPLANATION: &str = r"# missing-frontmatter

A `SKILL.md` has no opening or no closing `---` line.

The name and description are read from between those two lines. Only blank lines
may come before the first, and each is exactly three hyphens, not indented.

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
