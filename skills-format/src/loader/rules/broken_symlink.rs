//! A symbolic link that cannot be followed.

use std::io;

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn failed(name: &str, error: &io::Error) -> Finding {
    match error.kind() {
        io::ErrorKind::NotFound => finding(name, "points at nothing"),
        _ => finding(name, &format!("cannot be followed: {error}")),
    }
}

pub(crate) fn looping(name: &str) -> Finding {
    finding(name, "loops back to a folder that holds it")
}

fn finding(name: &str, flaw: &str) -> Finding {
    Finding::new(
        Rule::BrokenSymlink,
        format!("the symbolic link {} {flaw}", code(name)),
        "mend or remove the link",
    )
}

const EXPLANATION: &str = r"# broken-symlink

A symbolic link points at nothing, or loops.

The skill would lack a file that its author meant it to have. A link's target is
relative to the link's own folder. Where this rule is allowed, the link is left
out.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
echo Oslo > skills/cities.txt
ln -s skills/cities.txt skills/weather/cities.txt
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
echo Oslo > skills/cities.txt
ln -s ../cities.txt skills/weather/cities.txt
```
";
