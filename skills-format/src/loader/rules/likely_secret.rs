//! A file of a kind that holds logins, with a credential in it.

use super::{Fact, Findings, Phrase, code};
use crate::loader::scan::{Resource, is_lfs_pointer};
use crate::secret_files::{Name, holds_credential, is_sample};
use crate::text::plain_text;

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    if file.names().any(|name| holds_login(name, file)) && !is_sample(file.path) && !file.is_secret() {
        // The finding has no line, since showing that would put the secret in a build's log.
        let message = format!("{} holds a credential, and the model could read it", code(file.name));
        findings.add(message, Phrase::or_exclude("move it out of the skill"));
    }
}

fn holds_login(name: &str, file: &Resource<'_>) -> bool {
    let name = Name::new(name);
    if name.is_key_store() {
        // It is encrypted, so its name is all that there is to go by.
        return file.size > 0 && !is_lfs_pointer(&file.bytes);
    }
    holds_credential(&name, file.path, || plain_text(&file.bytes))
}

pub(super) const EXPLANATION: &str = r"# likely-secret

A login file, such as `.npmrc` or `.kube/config`, holds a credential.

The model can read every file of a skill, and so can anyone who has the binary.
The rule reads files like `prod.env`, `credentials.json` and `token.json`, and
those of Docker and cloud tools. It looks for a token, key or password that is
filled in, so `${NPM_TOKEN}` and `your-key-here` pass. A key store counts by its
name. A file passes if its name or its folder's says that it is an example or a
template. Other files are not read, so this does not replace a secret scanner.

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
