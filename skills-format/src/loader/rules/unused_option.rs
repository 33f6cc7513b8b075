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
    let folders = inspections.iter().flat_map(|inspection| &inspection.folders);
    // With no skill at all, either that is the finding or the tree is one that may be empty.
    if folders.clone().next().is_none() || levels.for_one_skill().next().is_none() {
        return Vec::new();
    }
    let skills = folders.clone().filter_map(|folder| Some(&folder.skill.as_ref()?.fields.name));
    let skills = skills.chain(folders.map(|folder| &folder.name)).map(String::as_str);
    let findings = inspections.iter().flat_map(|inspection| &inspection.findings);
    let unread = inspections.iter().flat_map(|all| all.skipped.iter().chain(&all.left_out));
    let others = findings.filter_map(|finding| finding.folder_name.as_deref());
    let others = others.chain(unread.map(|path| path::file_name(path)));
    let known: HashSet<_> = skills.clone().chain(others).map(name::normalized).collect();

    let finding = |(rule, skill): (Rule, &str)| {
        let help = suggest::likely(skill, skills.clone()).map_or_else(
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
