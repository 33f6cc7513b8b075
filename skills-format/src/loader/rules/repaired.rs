//! A repair that lenient reading made in memory.

use super::{Check, Definition};
use crate::loader::finding::{Finding, Phrase};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

/// What is left to say of `finding` once its fix has been applied.
pub(crate) fn instead_of(finding: Finding) -> Finding {
    Finding {
        rule: Rule::Repaired,
        message: finding.message.text(format!(" (`{}`, repaired in memory)", finding.rule)),
        help: Phrase::from("to repair the file, run `cargo skills check --fix`"),
        fix: None,
        ..finding
    }
}

const EXPLANATION: &str = r#"# repaired

Lenient reading made a repair in memory.

`Loader::lenient` and `--lenient` are for skills that you cannot edit. They make
the repairs that `cargo skills check --fix` would, and leave the file as it is.
Other loaders may still refuse that file.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Use when: the user asks for a forecast.
---
```

```rust
Loader::new().lenient(true).load("skills")
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: "Use when: the user asks for a forecast."
---
```

```rust
Loader::new().lenient(true).load("skills")
```
"#;
