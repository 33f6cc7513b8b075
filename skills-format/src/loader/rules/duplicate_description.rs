//! Two skills between which a model cannot choose.

use std::collections::HashMap;

use super::{Check, Definition};
use crate::loader::finding::{Finding, Place, Position, code};
use crate::loader::inspection::InspectedFolder;
use crate::loader::rule::Rule;
use crate::loader::skill::CheckedSkill;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// Adds a finding to each skill that has an earlier one's description.
pub(crate) fn check(folders: &mut [InspectedFolder]) {
    let mut first_with: HashMap<String, &CheckedSkill> = HashMap::new();
    let repeats = folders.iter().enumerate().filter_map(|(index, folder)| {
        let skill = folder
            .skill
            .as_ref()
            .filter(|skill| !skill.fields.hidden && !skill.fields.description.is_empty())?;
        let summary = skill.fields.summary();
        let words = summary.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let first = *first_with.entry(words).or_insert(skill);
        // Two skills of one name have a finding already.
        let finding = (first.fields.name != skill.fields.name).then(|| finding(skill, first))??;
        Some((index, folder.own(finding)))
    });
    for (index, finding) in repeats.collect::<Vec<_>>() {
        folders[index].findings.push(finding);
    }
}

fn finding(skill: &CheckedSkill, first: &CheckedSkill) -> Option<Finding> {
    let message =
        format!("{} has the same description as {}", code(&skill.fields.name), code(&first.fields.name));
    let finding = Finding::new(Rule::DuplicateDescription, message, "say in each what sets it apart");
    let position = first.name_span.clone().map(|span| Position::within(&first.source, span));
    let related = Some(Place { path: Some(first.file.clone()), position });
    Some(Finding { related, ..finding.at(&skill.source, skill.name_span.clone()?) })
}

const EXPLANATION: &str = r#"# duplicate-description

Two skills have the same description.

The model chooses a skill by its description, so it cannot choose between these.
Letter case and spacing do not count. A hidden skill passes, and so does one
whose `when_to_use` differs.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/tides/SKILL.md`:

```markdown
---
name: tides
description: Gives the forecast for a city.
---
```

```rust
skills!("skills", warn = ["duplicate-description"])
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/tides/SKILL.md`:

```markdown
---
name: tides
description: Gives the times of high and low water for a port.
---
```

```rust
skills!("skills", warn = ["duplicate-description"])
```
"#;
