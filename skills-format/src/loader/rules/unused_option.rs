//! A level for a skill that is not there.

use std::collections::HashSet;

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::inspection::Inspection;
use crate::loader::options::Levels;
use crate::loader::rule::Rule;
use crate::{name, path, suggest};

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// The settings of `levels` that name no skill in any of `inspections`.
pub(crate) fn check(levels: &Levels, inspections: &[&Inspection]) -> Vec<Finding> {
    // With no skill at all, either that is the finding or the tree is one that may be empty.
    if levels.for_one_skill().next().is_none() || inspections.iter().all(|all| all.folders.is_empty()) {
        return Vec::new();
    }
    let (mut skills, mut others) = (Vec::new(), Vec::new());
    for inspection in inspections {
        for folder in &inspection.folders {
            skills.push(folder.name.as_str());
            skills.extend(folder.skill.as_ref().map(|skill| skill.fields.name.as_str()));
        }
        for finding in &inspection.findings {
            others.extend(finding.folder_name.as_deref());
        }
        for unread in inspection.skipped.iter().chain(&inspection.left_out) {
            others.push(path::file_name(unread));
        }
    }
    let known: HashSet<_> = skills.iter().chain(&others).map(|name| name::normalized(name)).collect();

    let finding = |(rule, skill): (Rule, &str)| {
        let help = suggest::likely(skill, skills.iter().copied()).map_or_else(
            || "remove it".to_owned(),
            |likely| format!("write {}", code(&format!("{rule}@{likely}"))),
        );
        let message = format!("{} names no skill, so it has no effect", code(&format!("{rule}@{skill}")));
        Finding::new(Rule::UnusedOption, message, help)
    };
    levels.for_one_skill().filter(|&(_, skill)| !known.contains(skill)).map(finding).collect()
}

const EXPLANATION: &str = r#"# unused-option

The skill in a `rule@skill` does not exist.

After a typo or a rename, a `deny` no longer guards the skill, and an `allow`
waits for the next skill that takes the name.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills", warn = ["long-instructions@wether"])
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills", warn = ["long-instructions@weather"])
```
"#;
