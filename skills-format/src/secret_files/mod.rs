//! The files that hold secrets. The loader keeps them out of a skill, and the sandbox hides them in a project.

mod credentials;

pub use self::credentials::{has_credential, holds_credential, is_private_key};
use crate::path;

const SECRET_NAMES: &[&str] = &[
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
const SAMPLE_WORDS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "schema"];

/// Files in which tools keep their logins, beside other settings.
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
const PLACES: [&str; 10] = [
    "/.ssh/",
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
const COPY_SUFFIXES: [&str; 6] = [".local", ".bak", ".backup", ".old", ".orig", "~"];

/// What browsers and file managers put before a copy's extension, as in `token (1).json`.
const COPY_MARKS: [&str; 3] = [" - copy", " copy", " ("];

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

/// Whether the name and the place of `file` suggest that it holds a secret. Nothing is read.
pub fn may_be_secret(file: &str) -> bool {
    let written = path::file_name(file);
    let name = Name::new(written);
    is_secret_name(written)
        || ((is_secret_name(&name.0)
            || name.is_key_store()
            || name.is_login_file()
            || is_in_login_place(file))
            && !is_sample(file))
}

/// Whether `name` all but proves that its file holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_separator = |c: char| !c.is_alphanumeric();
    match name.strip_prefix(".env").and_then(|rest| rest.strip_prefix(is_separator)) {
        Some(kind) => !kind.split(is_separator).any(|word| SAMPLE_WORDS.contains(&word)),
        None => SECRET_NAMES.contains(&name.as_str()),
    }
}

/// A file's name in lower case, without what marks it as a copy.
#[derive(Debug)]
pub struct Name(String);

impl Name {
    /// Reads `name`, which has no folder in it.
    pub fn new(name: &str) -> Self {
        let mut name = name.to_ascii_lowercase();
        // Emacs and Vim keep unsaved text under these names.
        let between = |start, end| name.strip_prefix(start)?.strip_suffix(end);
        if let Some(edited) = between('#', "#").or(between('.', ".swp")) {
            name = edited.to_owned();
        }
        if name.contains(' ')
            && let Some(start) = COPY_MARKS.iter().find_map(|mark| name.find(mark))
        {
            let end = name[start..].find('.').map_or(name.len(), |dot| start + dot);
            name.replace_range(start..end, "");
        }
        let original = COPY_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
        name.truncate(original.map_or(name.len(), str::len));
        Self(name)
    }

    /// All of it.
    fn as_str(&self) -> &str {
        &self.0
    }

    /// What follows its last dot.
    pub fn extension(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    fn stem(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |(stem, _)| stem)
    }

    /// Whether a part of its stem between dots ends in one of `subjects`, hyphens and underscores aside.
    fn is_about(&self, subjects: &[&str]) -> bool {
        let stem = self.stem().replace(['-', '_'], "");
        stem.split('.').any(|part| subjects.iter().any(|subject| part.ends_with(subject)))
    }

    /// Whether it has the extension of a file of settings.
    fn is_settings(&self) -> bool {
        SETTINGS.contains(&self.extension())
    }

    /// Whether it is a store of private keys. A trust store has none.
    pub fn is_key_store(&self) -> bool {
        KEY_STORES.contains(&self.extension()) && !self.stem().contains("trust") && self.stem() != "cacerts"
    }

    /// Whether some tool keeps logins in files of this name.
    fn is_login_file(&self) -> bool {
        NAMES.contains(&self.as_str())
            || EXTENSIONS.contains(&self.extension())
            || (self.is_settings() && (self.stem().starts_with("client_secret") || self.is_about(&SUBJECTS)))
    }
}

/// Whether `file` is where some tool keeps its logins under a name that says nothing.
fn is_in_login_place(file: &str) -> bool {
    // Nearly no path has a hidden folder, and this runs for every file.
    (file.starts_with('.') || file.contains("/.")) && {
        let file = format!("/{}", file.to_ascii_lowercase());
        PLACES.iter().any(|place| file.contains(place))
    }
}

/// Whether a word of the file's name, or of a folder's above it, marks it as a sample.
pub fn is_sample(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    let words = |text| str::split(text, ['/', '.', '-', '_']).map(|word| word.trim_end_matches('s'));
    // A folder `dist` holds a build's output, though `prod.env.dist` is a sample.
    words(path::file_name(&file)).any(|word| SAMPLE_WORDS.contains(&word))
        || words(path::parent(&file))
            .any(|word| ["example", "sample", "template", "fixture", "schema"].contains(&word))
}
