//! A key that was meant as a known one.

use super::{Fact, Findings, code};
use crate::loader::parse::{Node, fields, governance, repairs};
use crate::suggest::within_one_typo;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(header) = fact else { return };
    let (source, root) = (header.source, &header.frontmatter.root);
    let mut report = |key: &Node, help: String, fix| {
        let message = format!("the key {} is not known, so it has no effect", code(&key.to_key()));
        findings.add_with_fix(&key.span, message, help, fix);
    };
    for (key, _) in root.entries() {
        let written = key.text().unwrap_or_default();
        if let Some(known) = fields::meant_key(written) {
            let help = match root.entry(known) {
                Some(_) => format!("`{known}` is set too, so merge this into that or remove it"),
                None => format!("write `{known}`"),
            };
            report(key, help, repairs::key(source, root, key, known));
        } else if is_governance_key(written.trim_start_matches(governance::PREFIX)) && written.contains('.') {
            report(key, "write it under `metadata`".to_owned(), None);
        }
    }
    // A typo under `metadata` would also leave a limit silently unset.
    for (key, value) in root.get("metadata").map(Node::entries).unwrap_or_default() {
        let written = key.text().unwrap_or_default();
        match written.split_once('.') {
            Some((head, rest)) if head != "governance" && within_one_typo(head, "governance") => {
                report(key, format!("write {}", code(&[governance::PREFIX, rest].concat())), None);
            }
            None if written == "governance"
                && value.entries().iter().any(|(inner, _)| is_governance_key(&inner.to_key())) =>
            {
                report(key, "write `governance` at the top level".to_owned(), None);
            }
            _ => {}
        }
    }
}

fn is_governance_key(key: &str) -> bool {
    governance::keys().any(|known| known == key.replace('_', "-"))
}

pub(super) const EXPLANATION: &str = r"# misspelled-field

An unknown key is one typo or a letter case away from a known one.

Unknown keys are kept but have no effect, so a misspelled `governance` sets no
limits. The rule also finds governance keys in the wrong place. A plural such as
`authors` is no typo.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governence:
  timeout: 10s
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
---
```
";
