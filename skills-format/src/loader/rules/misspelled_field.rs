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
    for (key, value) in root.entries() {
        let written = key.text().unwrap_or_default();
        if let Some(known) = fields::meant_key(written).filter(|known| !is_another_word(written, known)) {
            let help = match root.entry(known) {
                // The same value under both spellings is there for another tool, and nothing is lost.
                Some((_, known_value)) if known_value.to_json() == value.to_json() => continue,
                Some(_) => format!("`{known}` is set too, so merge this into that or remove it"),
                None => format!("write `{known}`"),
            };
            report(key, help, repairs::key(source, root, key, known));
        } else if let Some((head, rest)) = written.split_once('.')
            && within_one_typo(head, "governance")
            && governance::meant_key(rest).is_some()
        {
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
            None if governance::is_block(key, value) => {
                report(key, "write `governance` at the top level".to_owned(), None);
            }
            _ => {}
        }
    }
}

/// Whether `written` is a word in its own right. Many are one letter away from a short key: `game`, `tabs`.
fn is_another_word(written: &str, known: &str) -> bool {
    let has_other_letter = written.to_lowercase().contains(|c: char| c.is_alphabetic() && !known.contains(c));
    (known.len() <= "tags".len() && has_other_letter)
        || ["licensed", "licensee", "licenser"].contains(&written)
}

pub(super) const EXPLANATION: &str = r"# misspelled-field

An unknown key is one typo or a letter case away from a known one.

Unknown keys are kept but have no effect, so a misspelled `governance` sets no
limits. The rule also finds governance keys in the wrong place. A plural such as
`authors` is no typo, and neither is another word, such as `tabs`.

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
