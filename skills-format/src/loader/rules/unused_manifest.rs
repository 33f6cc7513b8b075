//! A manifest in a crate that embeds only a folder.

use super::{Fact, Findings};
use crate::loader::options::Options;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Tree(inspection, Options { has_unused_manifest: true, .. }) = fact
        && !inspection.folders.is_empty()
    {
        findings.add(
            "this crate has a `skills.toml` but embeds this folder, so the manifest's other skills are left out",
            "name `skills.toml` in the macro, and in `skills_build::pack` in `build.rs`",
        );
    }
}

pub(super) const EXPLANATION: &str = r#"# unused-manifest

The crate has a `skills.toml`, but the macro names a folder.

The skills that `cargo skills add` has fetched reach the program only through
the manifest. Allow the rule if the program loads the manifest at run time.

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
```

```rust
skills!("skills.toml")
```
"#;
