//! A whole skill among another's resources.

use super::{Fact, Findings};
use crate::loader::parse::{self, Node};
use crate::name;
use crate::path::{self, SHARED_FOLDER, SKILL_FILE};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    // A fetched skill that links to another's `SKILL.md` has a copy of it.
    let is_shared = path::below(SHARED_FOLDER, file.path).is_some();
    if file.name == SKILL_FILE && !is_shared && is_skill(&String::from_utf8_lossy(&file.bytes)) {
        let message = "this is a whole skill, but inside another it is only a resource";
        findings.add(message, "move its folder beside the outer skill");
    }
}

/// Whether `source` has a valid name and a description, as a template would not.
fn is_skill(source: &str) -> bool {
    parse::frontmatter(source).is_some_and(|root| {
        let text = |key| root.get(key).and_then(Node::text);
        text("name").is_some_and(|name| name::flaw(name).is_none()) && text("description").is_some()
    })
}

pub(super) const EXPLANATION: &str = r"# nested-skill

A `SKILL.md` inside a skill has a valid name and a description.

Discovery stops at the outer skill, so the inner one is only one of its files
and is never offered to the model. A template whose name is a placeholder does
not count.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/tides/SKILL.md`:

```markdown
---
name: tides
description: Gives the times of high and low water.
---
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
description: Gives the times of high and low water.
---
```
";
