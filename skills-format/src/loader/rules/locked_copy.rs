//! A fetched skill that is read without its manifest.

use super::{Fact, Findings, Phrase, code};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::LockedCopy { source } = fact else { return };
    findings.add(
        format!("this skill was fetched for the source {}, but is read here without its lock", code(source)),
        Phrase::or_exclude("name the `skills.toml` that is beside `vendor/skills` in place of this folder"),
    );
}

pub(super) const EXPLANATION: &str = r#"# locked-copy

A fetched skill in `vendor/skills` is read as part of a plain folder, and not
through its manifest.

Only the manifest compares a copy with the lock and marks it as untrusted. In a
plain folder, somebody else's skill would pass for your own, even if it had been
tampered with. The same goes for a `path` source that leads to a copy.

## Bad

`skills.toml`:

```toml
[sources.met]
archive = "weather.skill"
```

`skills.lock`:

```toml
version = 1

[sources.met]
archive = "weather.skill"
all-skills = true

[sources.met.files."weather/SKILL.md"]
sha256 = "b5b47d089ad0a84d8864f7cba0002866694c29c6434cdb1233a227469f778ec8"
```

`vendor/skills/met/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("vendor/skills")
```

## Good

`skills.toml`:

```toml
[sources.met]
archive = "weather.skill"
```

`skills.lock`:

```toml
version = 1

[sources.met]
archive = "weather.skill"
all-skills = true

[sources.met.files."weather/SKILL.md"]
sha256 = "b5b47d089ad0a84d8864f7cba0002866694c29c6434cdb1233a227469f778ec8"
```

`vendor/skills/met/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

```rust
skills!("skills.toml")
```
"#;
