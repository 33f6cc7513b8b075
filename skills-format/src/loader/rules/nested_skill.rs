//! A whole skill among another's resources.

use super::{Check, Definition, Findings};
use crate::loader::document::{self, Node};
use crate::loader::resources::Resource;
use crate::name;
use crate::path::SKILL_FILE;

pub(crate) const RULE: Definition = Definition { check: Check::Resource(check), explanation: EXPLANATION };

fn check(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if file.name == SKILL_FILE && is_skill(&String::from_utf8_lossy(file.bytes)) {
        let message = "this is a whole skill, but inside another it is only a resource";
        findings.add_for_file(message, "move its folder beside the outer skill");
    }
}

/// Whether `source` has a valid name and a description, as a template would not.
fn is_skill(source: &str) -> bool {
    document::parse(source).is_some_and(|root| {
        let text = |key| root.get(key).and_then(Node::text);
        text("name").is_some_and(|name| name::flaw(name).is_none()) && text("description").is_some()
    })
}

const EXPLANATION: &str = r"# nested-skill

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
