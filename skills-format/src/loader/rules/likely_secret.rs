//! A file of a kind that holds logins, with a credential in it.

use super::{Fact, Findings, Phrase, code};
use crate::loader::parse::credentials::{has_credential, is_random};
use crate::loader::scan::{Resource, is_lfs_pointer};
use crate::secret_files::{Name, is_in_login_place, is_sample};

/// Files about these may as well hold a design's tokens, or the words of a login form.
const DOUBTFUL_SUBJECTS: [&str; 5] = ["token", "tokens", "auth", "secret", "key"];

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Resource(file) = fact else { return };
    if file.names().any(|name| holds_credential(name, file)) && !is_sample(file.path) && !file.is_secret() {
        // The finding has no line, since showing that would put the secret in a build's log.
        let message = format!("{} holds a credential, and the model could read it", code(file.name));
        findings.add(message, Phrase::or_exclude("move it out of the skill"));
    }
}

/// Whether `file`, which goes by `name`, is of a kind that holds logins and has one in it.
fn holds_credential(name: &str, file: &Resource<'_>) -> bool {
    let name = Name::new(name);
    // Without the NULs and the byte order mark, the UTF-16 that PowerShell writes reads as other text does.
    let text = || String::from_utf8_lossy(&file.bytes).replace(['\0', '\u{fffd}', '\u{feff}'], "");
    match (name.as_str(), name.extension()) {
        (".htpasswd", _) => text().lines().any(|line| line.contains(":$") || line.contains(":{SHA}")),
        (".vault-token" | ".token" | "token" | "token.txt", _) => is_random(text().trim()),
        (_, "csv") if name.is_about(&["credentials", "accesskeys"]) => {
            text().split([',', '\r', '\n', '"']).any(is_random)
        }
        (_, "pickle" | "pkl") if name.is_about(&["token", "credentials"]) => text().contains("refresh_token"),
        // A key store is encrypted, so its name is all that there is to go by.
        _ if name.is_key_store() => file.size > 0 && !is_lfs_pointer(&file.bytes),
        _ if name.is_login_file() || is_in_login_place(file.path) => has_credential(&text(), false),
        _ => name.is_settings() && name.is_about(&DOUBTFUL_SUBJECTS) && has_credential(&text(), true),
    }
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
