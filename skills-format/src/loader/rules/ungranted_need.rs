//! A host or a variable that a skill asks for, and that its manifest does not grant.

use super::{Fact, Findings, code};
use crate::needs::is_host_granted;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Needs { skill, has_manifest: true, .. } = fact else { return };
    let (name, requires) = (&skill.fields.name, &skill.fields.requires);
    let granted = &skill.fields.provenance.network;
    let mut report = |kind: &str, need: &str, key: &str| {
        let message = format!("the {kind} {} is required, but is not granted", code(need));
        let help = format!(
            "to grant it, add it to `{key}` under {} in the manifest",
            code(&format!("[skills.{name}]"))
        );
        findings.add_at_need(skill, need, message, help);
    };
    for host in requires.hosts.iter().filter(|host| !is_host_granted(host, &granted.hosts)) {
        report("host", host, "hosts");
    }
    for variable in
        requires.env.iter().filter(|name| granted.secrets.iter().all(|(secret, _)| secret != *name))
    {
        report("variable", variable, "secrets");
    }
}

pub(super) const EXPLANATION: &str = r#"# ungranted-need

A skill requires a host or a variable that its manifest does not grant.

Asking grants nothing, so its scripts would run without. Allow the rule for a
skill that gets these from the program, through a `Grant`.

## Bad

`skills/rates/SKILL.md`:

```markdown
---
name: rates
description: Looks up an exchange rate.
requires:
  hosts: [api.example.com]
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

## Good

`skills/rates/SKILL.md`:

```markdown
---
name: rates
description: Looks up an exchange rate.
requires:
  hosts: [api.example.com]
---
```

`skills.toml`:

```toml
[sources.own]
path = "skills"

[skills.rates]
hosts = ["api.example.com"]
```

```rust
skills!("skills.toml")
```
"#;
