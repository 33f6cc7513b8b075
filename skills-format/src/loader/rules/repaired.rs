//! A repair that lenient reading made in memory.

use super::{Fact, Findings};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Repaired(mended) = fact else { return };
    let message = mended.message.clone().text(format!(" (`{}`, repaired in memory)", mended.rule));
    findings.add(message, "to repair the file, run `cargo skills check --fix`").place = mended.place.clone();
}

pub(super) const EXPLANATION: &str = r#"# repaired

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
