//! A guardrail that a skill names and the program does not have.

use super::{Check, Definition, unknown_tool};
use crate::loader::finding::Finding;
use crate::loader::rule::Rule;
use crate::loader::skill::CheckedSkill;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn check(skill: &CheckedSkill, guardrails: &[String]) -> Vec<Finding> {
    let mentions = &skill.mentions.guardrails;
    unknown_tool::unknown(Rule::UnknownGuardrail, "guardrail", &skill.source, mentions, guardrails)
}

const EXPLANATION: &str = r#"# unknown-guardrail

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
