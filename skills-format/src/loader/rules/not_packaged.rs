//! Files that `cargo package` would leave out.

use super::{Fact, Findings, Phrase};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    match fact {
        Fact::Resource(file) if file.name == "Cargo.toml" => {
            let message = "`cargo package` drops a folder that holds a `Cargo.toml`";
            findings.add(message, "rename it, say to `Cargo.toml.example`");
        }
        Fact::Package { has_skills: true, is_outside: true } => {
            let message = Phrase::default()
                .path("")
                .text(" is outside the crate, so `cargo package` will leave it out");
            findings.add(message, "move it into the crate, or link to it from there");
        }
        _ => {}
    }
}

pub(super) const EXPLANATION: &str = r#"# not-packaged

A skill holds a `Cargo.toml`, or the macro's path leaves the crate.

`cargo package` drops every folder that has one, and takes nothing from outside
the crate, so the published crate would lack those files. It does follow a
symbolic link. Allow the rule in a crate that is never published.

## Bad

`skills/weather/demo/Cargo.toml`:

```toml
[package]
name = "demo"
```

## Good

`skills/weather/demo/Cargo.toml.example`:

```toml
[package]
name = "demo"
```
"#;
