//! A file that is all but surely a secret.

use super::{Check, Definition, Findings};
use crate::loader::finding::{Phrase, code};
use crate::loader::resources::Resource;

pub(crate) const RULE: Definition = Definition { check: Check::Resource(check), explanation: EXPLANATION };

const SECRETS: [&str; 9] = [
    ".env",
    ".netrc",
    ".pgpass",
    ".pypirc",
    ".git-credentials",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
];

/// The words that mark a file as a sample.
pub(super) const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "schema"];

fn check(file: &Resource<'_>, findings: &mut Findings<'_>) {
    if is_secret(file) {
        let message = format!("{} looks like a secret, and the model could read it", code(file.name));
        findings.add_for_file(message, Phrase::or_exclude("move it out of the skill"));
    }
}

pub(super) fn is_secret(file: &Resource<'_>) -> bool {
    file.names().any(is_secret_name) || is_private_key(file.head())
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix(".env.") {
        Some(kind) => !kind.split('.').any(|word| SAMPLES.contains(&word)),
        None => SECRETS.contains(&name.as_str()),
    }
}

fn is_private_key(head: &[u8]) -> bool {
    head.starts_with(b"-----BEGIN ")
        && String::from_utf8_lossy(head).lines().next().is_some_and(|line| line.contains("PRIVATE KEY"))
}

const EXPLANATION: &str = r"# secret-file

A file such as `.env` or `id_rsa`, or a PEM private key, would be embedded.

The model can read every file of a skill, and so can anyone who has the binary.
Samples such as `.env.example` are ordinary content. The rule goes by a file's
name and first line, so it does not replace a secret scanner.

## Bad

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/.env`:

```text
FORECAST_KEY=4f9a1c
```

## Good

`skills/weather/SKILL.md`:

```markdown
---
name: weather
description: Gives the forecast for a city.
---
```

`skills/weather/.env.example`:

```text
FORECAST_KEY=
```
";
