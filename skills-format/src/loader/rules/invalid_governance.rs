//! A governance setting that would not hold.

use super::{Fact, Findings, code};
use crate::governance::{Key, SkillGovernance};
use crate::loader::parse::governance::{self, GUARDRAILS, PREFIX};
use crate::loader::parse::lists::{self, Separator};
use crate::loader::parse::{Header, Node, Shape};
use crate::suggest;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    if let Some(node) = header.frontmatter.root.get("governance")
        && !matches!(node.shape, Shape::Map(_))
    {
        let message = format!("`governance` must be a map, but holds {}", node.describe());
        findings.add_at(&node.span, message, "write indented lines such as `timeout: 10s`");
    }
    let mut seen = Vec::new();
    for (name, key, value) in governance::settings(&header.frontmatter.root) {
        if !governance::keys().any(|known| known == name) {
            report_unknown(&name, key, findings);
        } else if seen.contains(&name) {
            let message = format!("the governance key {} is set twice", code(&name));
            findings.add_at(&key.span, message, "keep one of the two");
        } else {
            check_value(&name, value, findings);
            seen.push(name);
        }
    }
    check_stray_keys(&header.frontmatter.root, findings);
    check_indented_block(header, findings);
}

/// Reports the settings that stand at the top or directly under `metadata`, where nothing reads them.
fn check_stray_keys(root: &Node, findings: &mut Findings<'_>) {
    // Without governance, a `timeout` is more likely another tool's.
    let is_governed = root.entry("governance").is_some() || governance::settings(root).next().is_some();
    let is_set = |name| governance::settings(root).any(|(set, ..)| set == name);
    let metadata = root.get("metadata").map(Node::entries).unwrap_or_default();
    for (entries, is_top) in [(root.entries(), true), (metadata, false)] {
        for (key, value) in entries.iter().filter(|(_, value)| !value.is_empty()) {
            let written = key.to_key().to_lowercase();
            // As in `governance_timeout`.
            let joined = written.strip_prefix("governance").and_then(|rest| rest.strip_prefix(['-', '_']));
            // Most skills have no governance, and need be searched for only one key.
            if !is_governed && joined.is_none() && !governance::is_spelling_of(&written, GUARDRAILS) {
                continue;
            }
            let Some(name) = governance::meant_key(joined.unwrap_or(&written)) else { continue };
            // `metadata` may hold anything, so it takes more to be sure there.
            let is_meant = if is_top {
                is_governed || name == GUARDRAILS
            } else {
                !is_set(name) && (is_governed || (name == GUARDRAILS && is_list_of_names(value)))
            };
            if is_meant || joined.is_some() {
                let message = format!("{} is outside `governance`, so it has no effect", code(&key.to_key()));
                let help = if is_top {
                    format!("indent it under `governance:`, as `{name}`")
                } else {
                    format!("write `{PREFIX}{name}`")
                };
                findings.add_at(&key.span, message, help);
            }
        }
    }
}

/// Whether `value` names functions, and is not prose.
fn is_list_of_names(value: &Node) -> bool {
    let is_name = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    lists::read(value, Separator::CommaOrSpace).is_some_and(|names| {
        names.iter().all(is_name) && (value.text().is_none() || names.iter().any(|name| name.contains('_')))
    })
}

/// Reports a `governance` that is indented, and so is part of the field above it, be that a map or a block of text.
fn check_indented_block(header: &Header<'_>, findings: &mut Findings<'_>) {
    let (root, span) = (&header.frontmatter.root, &header.frontmatter.span);
    // `misspelled-field` reports the one under `metadata`.
    let mut metadata = root.get("metadata").map(Node::entries).unwrap_or_default().iter();
    if root.entry("governance").is_some() || metadata.any(|(key, value)| governance::is_block(key, value)) {
        return;
    }
    let text = &header.source[span.clone()];
    for (offset, heading) in text.match_indices("governance:") {
        let is_first_on_line = text[..offset].trim_end_matches(' ').ends_with('\n');
        let next_key = text[offset + heading.len()..].split(':').next().unwrap_or_default();
        if is_first_on_line
            && governance::meant_key(next_key.trim_start_matches([' ', '\r', '\n', '{'])).is_some()
        {
            let start = span.start + offset;
            let message = "`governance` is indented into the field above it, so it has no effect";
            findings.add_at(&(start..start + heading.len()), message, "start it at the left margin");
        }
    }
}

fn check_value(name: &str, value: &Node, findings: &mut Findings<'_>) {
    let (expected, examples) = match Key::named(name) {
        _ if value.is_empty() => return,
        Some(limit) if limit.read(SkillGovernance::new(), value.text().unwrap_or_default()).is_none() => {
            (limit.expected, limit.examples)
        }
        None if name == GUARDRAILS && lists::entries(value, Separator::CommaOrSpace).is_err() => {
            ("a list of names", "`[audit, no_card_numbers]`")
        }
        _ => return,
    };
    let found = value.text().map_or(value.describe().to_owned(), code);
    let message = format!("`{name}` must be {expected}, but is {found}");
    findings.add_at(&value.span, message, format!("write it like {examples}"));
}

fn report_unknown(name: &str, key: &Node, findings: &mut Findings<'_>) {
    let message = format!("there is no governance key {}", code(key.to_key().trim_start_matches(PREFIX)));
    let help = match suggest::likely(name, governance::keys()) {
        Some(likely) => format!("write `{likely}`"),
        None => format!("use one of `{}`", governance::keys().collect::<Vec<_>>().join("`, `")),
    };
    findings.add_at(&key.span, message, help);
}

pub(super) const EXPLANATION: &str = r"# invalid-governance

A governance key is unknown, is in the wrong place, is set twice, or has a bad
value.

A limit that cannot be read would not hold. The keys go under `governance`, or
under `metadata` as `governance.timeout` and so on. `_` works for `-`.

- `timeout`: a time above zero, such as `10`, `2.5`, `500ms` or `2m`
- `max-result-tokens`: a whole number above zero
- `max-retries`: a whole number
- `guardrails`: a list of names

A key that has lost its indent counts: `guardrails` at the top, or any of these
there beside a `governance`.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governance:
  timeout: soon
  max-retry: 1
---
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governance:
  timeout: 10s
  max-retries: 1
---
```
";
