//! A governance setting that would not hold.

use super::{Fact, Findings, code};
use crate::governance::{Key, SkillGovernance};
use crate::loader::parse::governance::{self, GUARDRAILS, PREFIX};
use crate::loader::parse::lists::{self, Separator};
use crate::loader::parse::{Node, Shape};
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

A governance key is unknown, is set twice, or has a bad value.

A limit that cannot be read would not hold. The keys go under `governance`, or
under `metadata` as `governance.timeout` and so on. `_` works for `-`.

- `timeout`: a time above zero, such as `10`, `2.5`, `500ms` or `2m`
- `max-result-tokens`: a whole number above zero
- `max-retries`: a whole number
- `guardrails`: a list of names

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
