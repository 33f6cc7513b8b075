//! A `SKILL.md` whose header has no opening or no closing fence.

use std::ops::Range;

use super::{Fact, Findings, advice, code};
use crate::loader::parse::{self, Error, is_mistyped_fence};
use crate::loader::scan::is_lfs_pointer;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Unparsed(source, error) = fact else { return };
    match error {
        Error::Unopened(line) => report_unopened(source, line, findings),
        Error::Unclosed(opening) => {
            let help = "add an unindented `---` line after the last field";
            findings.add_at(opening, "this `---` is never closed", help);
        }
        Error::MistypedClosing(line) => {
            let message = format!("{} does not close the frontmatter", code(&source[line.clone()]));
            findings.add_at(line, message, "write exactly `---` on this line");
        }
        _ => {}
    }
}

/// `first` is the first line of `source` that is not blank.
fn report_unopened(source: &str, first: &Range<usize>, findings: &mut Findings<'_>) {
    let line = source[first.clone()].trim_end();
    let help = if line.starts_with("---\r") {
        "its lines end in a lone CR; save it with LF or CRLF line ends"
    } else if line.trim_start() == "---" {
        "remove the spaces before `---`"
    } else if is_mistyped_fence(line) {
        "write exactly three hyphens"
    } else if is_lfs_pointer(source.as_bytes()) {
        &format!("it is a Git LFS pointer; {}", advice::PULL_LFS)
    } else if source.trim_end() == line && line.ends_with("/SKILL.md") {
        "git checked out a symbolic link as text; run `git config core.symlinks true` and check it out again"
    } else if line.starts_with("```") {
        "remove the code fence, so that the frontmatter stands between two `---` lines"
    } else if let Some(fence) = source.find("\n---")
        && parse::has_name_and_description(&source[fence + 1..])
    {
        "move the comment or text that is above the frontmatter to below its closing `---`"
    } else {
        "start with a `---` line, then `name:` and `description:` lines, then another `---` line"
    };
    findings.add_at(first, "the file does not start with a `---` line", help);
}

pub(super) const EXPLANATION: &str = r"# missing-frontmatter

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
