//! A `description` over its limit.

use super::{Fact, Findings};
use crate::loader::parse::Header;
use crate::validate::Flaw;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Header(Header { frontmatter, .. }) = fact else { return };
    for flaw in &frontmatter.flaws {
        if let Flaw::Description(flaw) = flaw
            && let Some(node) = frontmatter.root.get("description")
        {
            let help = "move the detail into the instructions";
            findings.add_at(&node.span, format!("`description` {flaw}"), help);
        }
    }
}

pub(super) const EXPLANATION: &str = r"# description-length

The description has over 1,024 characters.

Every description is in the prompt of every request, used or not, and the Agent
Skills specification sets this limit. Say what the skill does and when to use
it, and move the rest into the instructions.

## Bad

```sh
cat > skills/weather/SKILL.md <<END
---
name: weather
description: >
$(yes '  Also covers one more kind of weather.' | head -n 30)
---
END
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Covers rain, snow, wind, fog and every other kind of weather.
```
";
