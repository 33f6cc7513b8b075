//! A guardrail that a skill names and the program does not have.

use super::{Fact, Findings, advice};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Mentions(skill, options) = fact
        && let Some(known) = &options.guardrails
    {
        advice::report_unknown("guardrail", &skill.mentions.guardrails, known, findings);
    }
}

pub(super) const EXPLANATION: &str = r#"# unknown-guardrail

Governance names a guardrail that is not in the `guardrails` option.

A runtime refuses to start without a guardrail that a skill names; this finds
the gap at build time. The rule runs only where `guardrails` is given. List as a
string any guardrail that is supplied later.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governance:
  guardrails: [audit, no_card_number]
---
```

```rust
skills!("skills", guardrails = [no_card_numbers, "audit"])
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governance:
  guardrails: [audit, no_card_numbers]
---
```

```rust
skills!("skills", guardrails = [no_card_numbers, "audit"])
```
"#;
