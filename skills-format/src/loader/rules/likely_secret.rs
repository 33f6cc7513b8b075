//! A file whose name is one that often holds a secret.

use super::{Fact, Findings, Phrase, code};
use crate::loader::scan::SAMPLE_WORDS;
use crate::path;

const NAMES: [&str; 8] = [
    ".npmrc",
    ".envrc",
    ".dev.vars",
    ".dockercfg",
    ".htpasswd",
    "credentials",
    "credentials.csv",
    "kubeconfig",
];
const EXTENSIONS: [&str; 6] = ["env", "p12", "pfx", "jks", "keystore", "tfstate"];

/// A private version or a backup holds what the file itself would.
const COPY_SUFFIXES: [&str; 4] = [".local", ".bak", ".old", ".orig"];

/// Files of settings count if their name ends in one of `SUBJECTS`, hyphens and underscores aside.
const SETTINGS: [&str; 5] = ["json", "yaml", "yml", "toml", "ini"];
const SUBJECTS: [&str; 4] = ["credentials", "secrets", "serviceaccount", "serviceaccountkey"];

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    if file.names().any(is_likely) && !is_sample(file.path) && !file.is_secret() {
        let message = format!("{} often holds a secret, and the model could read it", code(file.name));
        findings.add(message, Phrase::or_exclude("move it out of the skill"));
    }
}

fn is_likely(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = COPY_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let has_subject = || {
        stem.starts_with("client_secret")
            || SUBJECTS.iter().any(|subject| stem.replace(['-', '_'], "").ends_with(subject))
    };
    NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || (SETTINGS.contains(&extension) && has_subject())
}

/// Whether a word of the file's name, or of a folder's above it, marks it as a sample.
fn is_sample(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    let words = |text| str::split(text, ['/', '.', '-', '_']).map(|word| word.trim_end_matches('s'));
    // A folder `dist` holds a build's output, though `prod.env.dist` is a sample.
    words(path::file_name(&file)).any(|word| SAMPLE_WORDS.contains(&word))
        || words(path::parent(&file))
            .any(|word| ["example", "sample", "template", "fixture", "schema"].contains(&word))
}

pub(super) const EXPLANATION: &str = r"# likely-secret

A file is named like `.npmrc`, `.envrc`, `prod.env` or `credentials.json`.

Such files often hold a token. The model can read every file of a skill, and so
can anyone who has the binary. Key stores, `secrets.yaml` and Terraform's state
count too. A file passes if its name or its folder's says that it is an example
or a template. The rule goes by names, so it does not replace a secret scanner.

## Bad

`skills/weather/prod.env`:

```text
FORECAST_KEY=4f9a1c
```

## Good

`skills/weather/example.env`:

```text
FORECAST_KEY=
```
";
