//! A tree that Cargo does not watch.

use super::{Check, Definition};
use crate::loader::finding::Finding;
use crate::loader::options::Untracked;
use crate::loader::rule::Rule;

pub(crate) const RULE: Definition = Definition { check: Check::Called, explanation: EXPLANATION };

pub(crate) fn finding(cause: Untracked) -> Finding {
    let (message, help) = match cause {
        Untracked::NoBuildScript => (
            "this crate has no build script, so Cargo will not notice a file added here",
            "add a `build.rs` whose `main` prints `cargo::rerun-if-changed=` and the macro's path",
        ),
        Untracked::NotPacked => (
            "the build script packs other trees but not this one, so Cargo may miss a file added here",
            "call `skills_build::pack` with the macro's path too",
        ),
    };
    Finding::new(Rule::UntrackedDirectory, message, help).about("")
}

const EXPLANATION: &str = r#"# untracked-directory

No build script has Cargo watch the tree.

Cargo rebuilds when an embedded file changes, but on stable Rust a macro cannot
ask it to watch a folder. A skill or file that is added stays out of the binary
until something else causes a rebuild.

Either `skills_build::pack` or the line below makes Cargo watch it. A build
script that uses `pack` must do so for every tree that the crate embeds.

## Bad

`Cargo.toml`:

```toml
[package]
name = "agent"
```

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

## Good

`Cargo.toml`:

```toml
[package]
name = "agent"
```

`build.rs`:

```rust
fn main() {
    println!("cargo::rerun-if-changed=skills");
}
```

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```
"#;
