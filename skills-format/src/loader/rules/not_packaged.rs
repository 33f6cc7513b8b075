//! Files that `cargo package` would leave out.

use super::{Check, Definition, Findings};
use crate::loader::finding::{Finding, Phrase};
use crate::loader::resources::Resource;
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Resource(check), explanation: EXPLANATION };

fn check(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if file.name == "Cargo.toml" {
        let message = "`cargo package` drops a folder that holds a `Cargo.toml`";
        findings.add_for_file(message, "rename it, say to `Cargo.toml.example`");
    }
}

pub(crate) fn root_outside_package() -> Finding {
    let message =
        Phrase::default().path("").text(" is outside the crate, so `cargo package` will leave it out");
    Finding::new(Rule::NotPackaged, message, "move it into the crate, or link to it from there").about("")
}

const EXPLANATION: &str = r#"# not-packaged

A skill holds a `Cargo.toml`, or the macro's path leaves the crate.

`cargo package` drops every folder that has one, and takes nothing from outside
the crate, so the published crate would lack those files. It does follow a
symbolic link. Allow the rule in a crate that is never published.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/demo/Cargo.toml`:

```toml
[package]
name = "demo"
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/demo/Cargo.toml.example`:

```toml
[package]
name = "demo"
```
"#;
