//! Two skills between which a model cannot choose.

use std::collections::HashMap;

use super::{Fact, Findings, code};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Skills(skills) = fact else { return };
    let mut first_with = HashMap::new();
    for skill in skills.iter().filter(|skill| !skill.fields.hidden && !skill.fields.description.is_empty()) {
        let words = skill.fields.summary().to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let first = *first_with.entry(words).or_insert(skill);
        let (name, first_name) = (&skill.fields.name, &first.fields.name);
        // A skill with no name, or with the other's, has a finding already.
        if skill.name_span.is_some() && name != first_name {
            let message = format!("{} has the same description as {}", code(name), code(first_name));
            findings.add(message, "say in each what sets it apart").between(skill, first);
        }
    }
}

pub(super) const EXPLANATION: &str = r#"# duplicate-description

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
