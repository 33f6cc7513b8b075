//! A tree that Cargo does not watch.

use super::{Fact, Findings};
use crate::loader::options::{Options, Untracked};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Tree(inspection, &Options { untracked: Some(cause), .. }) = fact else { return };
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
    if !inspection.folders.is_empty() {
        findings.add(message, help);
    }
}

pub(super) const EXPLANATION: &str = r#"# untracked-directory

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
