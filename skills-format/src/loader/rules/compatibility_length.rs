//! A `compatibility` over its limit.

use super::{Check, Definition, Findings};
use crate::loader::document::Header;
use crate::validate::Flaw;

pub(crate) const RULE: Definition = Definition { check: Check::Header(check), explanation: EXPLANATION };

fn check(header: &Header<'_>, findings: &mut Findings<'_>) {
    for flaw in &header.flaws {
        if let Flaw::Compatibility(flaw) = flaw
            && let Some(node) = header.root.get("compatibility")
        {
            findings.add(
                &node.span,
                format!("`compatibility` {flaw}"),
                "move the detail into the instructions",
            );
        }
    }
}

const EXPLANATION: &str = r"# compatibility-length

`compatibility` has over 500 characters.

The Agent Skills specification sets this limit, and other loaders enforce it.
Name what the skill needs there, and move the steps to set it up into the
instructions.

## Bad

```sh
mkdir -p skills/weather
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
