//! A required skill that is not in the set.

use super::{Fact, Findings, code};
use crate::{name, suggest};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Needs { skill, names: Some(names), .. } = fact else { return };
    for required in &skill.fields.requires.skills {
        if findings.is_full() || names.contains(&*name::normalized(required)) {
            continue;
        }
        let help = match suggest::likely(required, names.iter().map(String::as_str)) {
            Some(likely) => format!("write {}", code(likely)),
            None => "add that skill, as with `cargo skills add`, or take it off the list".to_owned(),
        };
        let message = format!("the skill {} is required, but is not among the skills", code(required));
        findings.add_at_need(skill, required, message, help);
    }
}

pub(super) const EXPLANATION: &str = r"# missing-skill

A skill requires another that is not in the set.

The model would be sent to a skill that it cannot load. The rule does not run
in a `Loader`, whose skills may yet be joined with others. For a source in a
lock of version 1, which is older than the rule, it is a warning.

## Bad

`skills/invoices/SKILL.md`:

```markdown
---
name: invoices
description: Writes an invoice.
requires:
  skills: [docx]
---
```

## Good

`skills/invoices/SKILL.md`:

```markdown
---
name: invoices
description: Writes an invoice.
requires:
  skills: [docx]
---
```

`skills/docx/SKILL.md`:

```markdown
---
name: docx
description: Writes Word files.
---
```
";
