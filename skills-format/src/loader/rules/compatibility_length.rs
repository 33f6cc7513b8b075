//! A `compatibility` over its limit.

use super::{Fact, Findings};
use crate::loader::parse::Header;
use crate::validate::Flaw;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(Header { frontmatter, .. }) = fact else { return };
    for flaw in &frontmatter.flaws {
        if let Flaw::Compatibility(flaw) = flaw
            && let Some(node) = frontmatter.root.get("compatibility")
        {
            let help = "move the detail into the instructions";
            findings.add_at(&node.span, format!("`compatibility` {flaw}"), help);
        }
    }
}

pub(super) const EXPLANATION: &str = r"# compatibility-length

`compatibility` has over 500 characters.

The Agent Skills specification sets this limit, and other loaders enforce it.
Name what the skill needs there, and move the steps to set it up into the
instructions.

## Bad

```sh
cat > skills/weather/SKILL.md <<END
---
name: weather
description: Gives the forecast for a city.
compatibility: >
$(yes '  Then install one more package.' | head -n 20)
---
END
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
compatibility: Needs Python 3.11 and the network.
---
```
";
