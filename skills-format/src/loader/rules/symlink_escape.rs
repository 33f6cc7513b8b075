//! A symbolic link that leaves the tree.

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn link(name: &str) -> Finding {
    let message = Phrase::from(format!("the symbolic link {} leads out of ", code(name))).path("");
    Finding::new(Rule::SymlinkEscape, message, "copy what it points at into the tree")
}

const EXPLANATION: &str = r"# symlink-escape

A symbolic link leads out of the tree.

It could put any file of the build machine into the binary, and its target is
missing from a packaged crate. Links that stay inside the tree are followed.
Where this rule is allowed, so are those that leave it.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```sh
echo Oslo > cities.txt
ln -s ../../cities.txt skills/weather/cities.txt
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
