//! A manifest or a lock that cannot be read.

use super::{Check, Definition};
use crate::loader::finding::{Finding, code};
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

#[cfg(not(feature = "manifest"))]
pub(crate) fn unsupported() -> Finding {
    let help = "turn on the feature `manifest`: of `skills-build` for the macro, and of `skills-runtime` for `Loader`";
    Finding::new(Rule::InvalidManifest, "this build cannot read a manifest", help)
}

pub(crate) fn unreadable(reason: &dyn std::fmt::Display) -> Finding {
    Finding::new(Rule::InvalidManifest, format!("the file cannot be read: {reason}"), "save it as UTF-8 text")
}

pub(crate) fn syntax(message: &str) -> Finding {
    let help = "mend it here; text needs quotes, and a merge may have left its markers";
    Finding::new(Rule::InvalidManifest, format!("this is not valid TOML: {message}"), help)
}

pub(crate) fn unknown_version(found: i64, known: i64) -> Finding {
    let message = format!("the format's version is {found}, and this release reads up to {known}");
    Finding::new(Rule::InvalidManifest, message, "update `cargo-skills`, `skills-build` and `skills-runtime`")
}

pub(crate) fn out_of_bounds(path: &str) -> Finding {
    let message = format!("{} leads out of the folder of a manifest that is not trusted", code(path));
    Finding::new(Rule::InvalidManifest, message, "copy it into that folder")
}

const EXPLANATION: &str = r#"# invalid-manifest

`skills.toml` or `skills.lock` is not valid TOML, has an unknown key or a value
of the wrong type, or is of a later version.

A key that did nothing would hide the mistake, and with it a waiver or a limit.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills.toml`:

```toml
[sources.own]
path = "skills"
exlude = ["**/*.psd"]
```

```rust
skills!("skills.toml")
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills.toml`:

```toml
[sources.own]
path = "skills"
exclude = ["**/*.psd"]
```

```rust
skills!("skills.toml")
```
"#;
