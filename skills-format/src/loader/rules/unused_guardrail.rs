//! A guardrail that is given to the macro, and that no skill names.

use std::collections::HashSet;

use super::{Fact, Findings, InspectedFolder, code};
use crate::loader::options::FrontEnd;
use crate::suggest;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Options(options, inspections) = fact else { return };
    // To a `Loader`, the list only says which guardrails exist.
    let (FrontEnd::Macro, Some(given)) = (options.front_end, &options.guardrails) else { return };
    // A skill that could not be read may be the one that names it.
    let skills = inspections.iter().flat_map(|found| &found.folders).map(InspectedFolder::named_skill);
    let Some(skills) = skills.collect::<Option<Vec<_>>>().filter(|skills| !skills.is_empty()) else { return };

    // A misspelt name has a finding of its own, so it counts as the name that was meant.
    let names = || given.iter().map(String::as_str);
    let meant = |name: &str| names().find(|&given| given == name).or_else(|| suggest::likely(name, names()));
    let mentions = skills.iter().flat_map(|skill| &skill.mentions.guardrails);
    let used: HashSet<&str> = mentions.filter_map(|mention| meant(&mention.name)).collect();
    for name in given.iter().filter(|name| !used.contains(name.as_str())) {
        findings.add(
            format!("no skill names the guardrail {}, so it never runs", code(name)),
            "name it in a skill's `governance.guardrails`",
        );
    }
}

pub(super) const EXPLANATION: &str = r#"# unused-guardrail

No skill names a guardrail that is in the macro's `guardrails` option.

That option only supplies a guardrail for skills to name. Until one does, the
calls that it was written to check run unchecked. Allow the rule if the skill
that names it is loaded at run time.

## Bad

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
---
```

```rust
skills!("skills", guardrails = [large_refunds])
```

## Good

`skills/billing/SKILL.md`:

```markdown
---
name: billing
description: Refunds an invoice.
governance:
  guardrails: [large_refunds]
---
```

```rust
skills!("skills", guardrails = [large_refunds])
```
"#;
