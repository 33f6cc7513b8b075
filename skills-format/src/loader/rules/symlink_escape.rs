//! A symbolic link that leaves the tree.

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// `is_skill` says that the link is in place of a skill's whole folder.
pub(crate) fn link(name: &str, is_skill: bool) -> Finding {
    let message = Phrase::from(format!("the symbolic link {} leads out of ", code(name))).path("");
    let help = if is_skill {
        Phrase::from("if you trust this folder, follow links to skills with ").option("follow_skill_links")
    } else {
        Phrase::from("copy what it points at into the tree")
    };
    Finding::new(Rule::SymlinkEscape, message, help)
}

const EXPLANATION: &str = r"# symlink-escape

A symbolic link leads out of the tree.

It could put any file of the build machine into the binary, and its target is
missing from a packaged crate. Links that stay inside the tree are followed.
Where this rule is allowed, so are those that leave it.

A link in place of a skill's whole folder, as `npx skills` makes, is followed by
the macro and the command line, and by a `Loader` with `follow_skill_links`.
Links in that skill may lead to its own folder too.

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
