//! Frontmatter that does not parse, with advice that an author can act on.

use std::ops::Range;

use serde_core::de::IgnoredAny;

use super::{Fact, Findings, code};
use crate::loader::parse::{Error, line_around, repairs};
use crate::yaml_text;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Unparsed(source, Error::Syntax(span, error)) => explain(source, span, error, findings),
        Fact::Unparsed(_, Error::NotAMap(root)) => {
            let message = format!("the frontmatter is {}, not `key: value` lines", root.describe());
            let help = "write each field as `name: value`, with a plain colon and a space";
            findings.add_at(&root.span, message, help);
        }
        Fact::Unparsed(_, Error::RepeatedKey(key, span)) => {
            findings.add_at(span, format!("the key {} is written twice", code(key)), "keep one of the two");
        }
        _ => {}
    }
}

/// Explains `error`, which arose in the bytes `frontmatter` of `source`.
fn explain(source: &str, frontmatter: &Range<usize>, error: &serde_yaml::Error, findings: &mut Findings<'_>) {
    let text = &source[frontmatter.clone()];
    let in_file = |span: &Range<usize>| frontmatter.start + span.start..frontmatter.start + span.end;
    let mut invalid = |span: Range<usize>, problem: &str, help: &str, fix| {
        let message = format!("the frontmatter is not valid YAML: {problem}");
        findings.add_with_fix(&in_file(&span), message, help, fix);
    };

    // The parser gives no usable place for these.
    if let Some((offset, c)) = text.char_indices().find(|&(_, c)| is_refused(c)) {
        return invalid(
            offset..offset + c.len_utf8(),
            &format!("it holds {c:?}"),
            "delete that character",
            None,
        );
    }
    // Its message counts lines from the fence, not from the top of the file.
    let message = error.to_string();
    let problem = message.split(" at line ").next().unwrap_or_default();
    let offset = offset_of(error).min(text.len().saturating_sub(1));

    // A missing colon or quote is often noticed only on the next line.
    let line = line_around(text, offset);
    let before = line_around(text, line.start.saturating_sub(1));
    let repair = [line, before].into_iter().find_map(|line| Some((repair(text, &line, offset)?, line)));
    match repair {
        Some((repaired, line)) => {
            let fix = repairs::line(source, in_file(&line), &repaired);
            // A pasted no-break space makes the line look just like its repair.
            let after_colon = text[line.clone()].split_once(':').and_then(|(_, value)| value.chars().next());
            let odd_space = after_colon.filter(|c| c.is_whitespace() && !c.is_ascii());
            let problem =
                odd_space.map_or(problem.to_owned(), |c| format!("{c:?} after `:` is not a plain space"));
            let span = if line.contains(&offset) { offset..offset + 1 } else { line };
            invalid(span, &problem, &format!("write `{repaired}`"), fix);
        }
        None if text[line_around(text, offset)].starts_with('\t') => {
            invalid(offset..offset, problem, "indent with spaces, not tabs", None);
        }
        None => {
            let help =
                "check the indentation, and put text that holds `: ` in double quotes or under `key: >-`";
            invalid(offset..offset, problem, help, None);
        }
    }
}

fn is_refused(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

fn offset_of(error: &serde_yaml::Error) -> usize {
    error.location().map_or(0, |location| location.index())
}

/// A rewriting of `line` that takes the parser past both it and the error at `offset`.
fn repair(text: &str, line: &Range<usize>, offset: usize) -> Option<String> {
    let written = &text[line.clone()];
    let (key, value) = written.split_once([':', '：'])?;
    let word = key.trim_start_matches([' ', '-']);
    if word.is_empty() || !word.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.')) {
        return None;
    }
    let value = value.trim();
    // Quotes that were meant to enclose the value, but hold more of their kind, are not part of it.
    let inner = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    let candidates =
        [format!("{key}: {value}"), format!("{key}: {}", yaml_text::quoted(inner.unwrap_or(value)))];
    candidates.into_iter().find(|candidate| {
        let rest = &text[line.end..];
        let repaired = [&text[..line.start], candidate, rest].concat();
        let failed_line_end = line_around(text, offset).end.max(line.end);
        let must_pass = repaired.len() - (text.len() - failed_line_end);
        match serde_yaml::from_str::<IgnoredAny>(&repaired) {
            Ok(_) => true,
            // An unclosed bracket or quote fails at the very end, whatever becomes of the last line.
            Err(_) if repaired[must_pass..].trim().is_empty() => false,
            // Quoting the first line of a longer value only moves the error to its second.
            Err(error) => {
                offset_of(&error) > must_pass && !rest.trim_start_matches(['\r', '\n']).starts_with(' ')
            }
        }
    })
}

pub(super) const EXPLANATION: &str = r#"# invalid-yaml

The frontmatter has a YAML syntax error or a repeated key.

No field can be trusted until it parses, and loaders disagree on which of two
equal keys wins. The usual cause is `: ` inside unquoted text.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Use when: the user asks for a forecast.
---
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: "Use when: the user asks for a forecast."
---
```
"#;
