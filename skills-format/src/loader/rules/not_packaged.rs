//! Files that `cargo package` would leave out.

use super::{Check, Definition, Findings};
use crate::loader::resources::Resource;

pub(crate) const RULE: Definition = Definition { check: Check::Resource(check), explanation: EXPLANATION };

fn check(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if file.name == "Cargo.toml" {
        let message = "`cargo package` drops a folder that holds a `Cargo.toml`";
        findings.add_for_file(message, "rename it, say to `Cargo.toml.example`");
    }
}

const EXPLANATION: &str = r#"# not-packaged

A skill holds a `Cargo.toml`.

`cargo package` drops every folder that has one, so the published crate would
lack those files. Allow the rule in a crate that is never published.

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
