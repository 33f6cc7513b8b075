//! A manifest or a lock that cannot be read. Its reader, in `loader/manifest`, says why.

use super::{Fact, Findings, code};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Mistake { message, help } => findings.add(message, help),
        Fact::OutOfBounds(path) => {
            let message = format!("{} leads out of the folder of a manifest that is not trusted", code(path));
            findings.add(message, "copy it into that folder")
        }
        _ => return,
    };
}

pub(super) const EXPLANATION: &str = r#"# invalid-manifest

`skills.toml` or `skills.lock` is not valid TOML, has an unknown key or a value
of the wrong type, has a table for a skill that is not there, or is of a later
version.

A key that did nothing would hide the mistake, and with it a waiver or a limit.

## Bad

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
