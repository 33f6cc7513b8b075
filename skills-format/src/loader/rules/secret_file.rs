//! A file that is all but surely a secret.

use super::{Fact, Findings, Phrase, code};

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    if let Fact::Resource(file) = fact
        && file.is_secret()
    {
        let message = format!("{} looks like a secret, and the model could read it", code(file.name));
        findings.add(message, Phrase::or_exclude("move it out of the skill"));
    }
}

pub(super) const EXPLANATION: &str = r"# secret-file

A file such as `.env` or `id_rsa`, or a PEM private key, would be embedded.

The model can read every file of a skill, and so can anyone who has the binary.
Samples such as `.env.example` are ordinary content. The rule goes by a file's
name and first line, so it does not replace a secret scanner.

## Bad

`skills/weather/.env`:

```text
FORECAST_KEY=4f9a1c
```

## Good

`skills/weather/.env.example`:

```text
FORECAST_KEY=
```
";
