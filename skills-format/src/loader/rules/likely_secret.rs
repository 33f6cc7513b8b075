//! A file of a kind that holds logins, with a credential in it.

use super::{Fact, Findings, Phrase, code};
use crate::loader::parse::credentials::{has_credential, is_random};
use crate::loader::scan::{Resource, SAMPLE_WORDS, is_lfs_pointer};
use crate::path;

const NAMES: [&str; 17] = [
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".envrc",
    ".dev.vars",
    ".dockercfg",
    ".dockerconfigjson",
    ".terraformrc",
    ".s3cfg",
    ".boto",
    ".databrickscfg",
    "rclone.conf",
    "credentials",
    "credentials.tfrc.json",
    "kubeconfig",
    "token.json",
    "adc.json",
];
const EXTENSIONS: [&str; 4] = ["env", "kubeconfig", "tfstate", "tfvars"];
const KEY_STORES: [&str; 4] = ["p12", "pfx", "jks", "keystore"];

/// Where tools keep their logins under names that say nothing, as parts of a path.
const PLACES: [&str; 9] = [
    "/.kube/",
    "/.aws/",
    "/.azure/",
    "/.oci/",
    "/.gcloud/",
    "/.config/gcloud/",
    "/.config/doctl/",
    "/.docker/config.json",
    "/gh/hosts.yml",
];

/// A private version or a backup holds what the file itself would.
const COPY_SUFFIXES: [&str; 5] = [".local", ".bak", ".backup", ".old", ".orig"];

/// Files of settings count if their name ends in one of `SUBJECTS`, hyphens and underscores aside.
const SETTINGS: [&str; 5] = ["json", "yaml", "yml", "toml", "ini"];
const SUBJECTS: [&str; 9] = [
    "credentials",
    "creds",
    "secrets",
    "serviceaccount",
    "serviceaccountkey",
    "kubeconfig",
    "accesstokens",
    "tokencache",
    "authorizeduser",
];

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
    let name = name.to_ascii_lowercase();
    let name = COPY_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_about = |subjects: &[&str]| {
        let stem = stem.replace(['-', '_'], "");
        subjects.iter().any(|subject| stem.ends_with(subject))
    };
    // Without the NULs and the byte order mark, the UTF-16 that PowerShell writes reads as other text does.
    let text = || String::from_utf8_lossy(&file.bytes).replace(['\0', '\u{fffd}', '\u{feff}'], "");
    let is_settings = SETTINGS.contains(&extension);
    match (name, extension) {
        (".htpasswd", _) => text().lines().any(|line| line.contains(":$") || line.contains(":{SHA}")),
        (".vault-token" | ".token" | "token" | "token.txt", _) => is_random(text().trim()),
        (_, "csv") if is_about(&["credentials", "accesskeys"]) => {
            text().split([',', '\r', '\n', '"']).any(is_random)
        }
        (_, "pickle" | "pkl") if is_about(&["token", "credentials"]) => text().contains("refresh_token"),
        // A key store is encrypted, so its name is all that there is to go by. A trust store has no private key.
        _ if KEY_STORES.contains(&extension) => {
            file.size > 0 && !is_lfs_pointer(&file.bytes) && !stem.contains("trust") && stem != "cacerts"
        }
        _ if NAMES.contains(&name)
            || EXTENSIONS.contains(&extension)
            || (is_settings && (stem.starts_with("client_secret") || is_about(&SUBJECTS)))
            || is_in_login_place(file.path) =>
        {
            has_credential(&text(), false)
        }
        _ => is_settings && is_about(&DOUBTFUL_SUBJECTS) && has_credential(&text(), true),
    }
}

fn is_in_login_place(file: &str) -> bool {
    // Nearly no path has a hidden folder, and this runs for every file.
    (file.starts_with('.') || file.contains("/.")) && {
        let file = format!("/{}", file.to_ascii_lowercase());
        PLACES.iter().any(|place| file.contains(place))
    }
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
