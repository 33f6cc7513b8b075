//! Instructions that are longer than advised.

use super::{Fact, Findings};
use crate::limits::INSTRUCTION_LINES;
use crate::loader::parse::line_around;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Body(body) = fact else { return };
    let text = body.text();
    if let Some((offset, _)) = text.match_indices('\n').nth(INSTRUCTION_LINES - 1) {
        let lines = text.lines().count();
        let message = format!("the instructions have {lines} lines, over the advised {INSTRUCTION_LINES}");
        let span = line_around(body.source, body.span.start + offset + 1);
        findings.add_at(&span, message, "move the detail into files under `references/`");
    }
}

pub(super) const EXPLANATION: &str = r#"# long-instructions

The instructions have over 500 lines.

They enter the model's context whole whenever the skill is used, while other
files are read only on demand. The Agent Skills specification advises this
limit.

## Bad

```sh
seq -f 'Station %g' 600 >> skills/weather/SKILL.md
```

```rust
skills!("skills", warn = ["long-instructions"])
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
Pick one of [the stations](stations.md).
```

```sh
seq -f 'Station %g' 600 > skills/weather/stations.md
```

```rust
skills!("skills", warn = ["long-instructions"])
```
"#;
