//! A checklist whose items cannot each be ticked.

use std::ops::Range;

use super::{Fact, Findings, code};
use crate::loader::parse::{Node, Shape, checklist};
use crate::validate::Flaw;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    let Some(list) = header.frontmatter.root.get("checklist") else { return };
    let Shape::List(nodes) = &list.shape else {
        let message = format!("`checklist` must be a list, but holds {}", list.describe());
        return findings.add_at(&list.span, message, "start each item with `- `");
    };
    let (items, malformed): (Vec<&Node>, Vec<&Node>) =
        nodes.iter().partition(|node| checklist::item(node).is_some());
    for node in malformed {
        let message = "a checklist item must be text, or a map with text for `item`, `id` or both";
        findings.add_at(span(node), message, "write the item as text, in double quotes if it holds `: `");
    }
    for flaw in &header.frontmatter.flaws {
        if let &Flaw::RepeatedId(index) = flaw
            && let Some((id, _)) = checklist::item(items[index])
        {
            let message = format!("two checklist items have the id {}", code(id));
            findings.add_at(span(items[index]), message, "give each item an `id` of its own");
        }
    }
}

/// A map has no place of its own, but its first key does.
fn span(item: &Node) -> &Range<usize> {
    &item.entries().first().map_or(item, |(key, _)| key).span
}

pub(super) const EXPLANATION: &str = r"# invalid-checklist

`checklist` is not a list, has a malformed item, or repeats an id.

The model ticks items by id, so each needs its own. An item is text, which is
then its id too, or a map with `item`, `id` or both.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
checklist:
  - id: confirm
    item: Confirm the invoice number
  - id: confirm
    item: Confirm the amount
---
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
checklist:
  - id: confirm
    item: Confirm the invoice number
  - id: amount
    item: Confirm the amount
---
```
";
