//! A key that strict loaders refuse.

use super::{Fact, Findings, code};
use crate::loader::parse::fields;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    for (key, _) in header.frontmatter.root.entries() {
        let written = key.to_key();
        if !fields::SPECIFIED.iter().any(|(specified, _)| *specified == written) {
            let help = match written.as_str() {
                "governance" => "write its keys under `metadata`, as in `governance.timeout: 10s`",
                _ => "move it under `metadata`",
            };
            let message = format!("the key {} is not in the Agent Skills specification", code(&written));
            findings.add_at(&key.span, message, help);
        }
    }
}

pub(super) const EXPLANATION: &str = r#"# non-portable-field

A top-level key is not in the Agent Skills specification.

Strict loaders accept only `name`, `description`, `license`, `compatibility`,
`metadata` and `allowed-tools`. Turn the rule on for skills that must pass them.
`version`, `author`, `tags` and governance all work under `metadata`.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
version: 1.2
governance:
  timeout: 10s
---
```

```rust
skills!("skills", warn = ["non-portable-field"])
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
metadata:
  version: "1.2"
  governance.timeout: 10s
---
```

```rust
skills!("skills", warn = ["non-portable-field"])
```
"#;
