//! A manifest or a lock that cannot be read.

use super::{Fact, Findings, Mistake, code};
use crate::limits::{SKILL_TABLES, SOURCES};
use crate::suggest;

const RESTORE_LOCK: &str =
    "restore the file from version control, or delete it and run `cargo skills update --force`";

pub(super) fn check(fact: Fact<'_>, findings: &mut Findings<'_>) {
    let Fact::Mistake(mistake) = fact else { return };
    let (message, help): (String, &str) = match mistake {
        #[cfg(not(feature = "manifest"))]
        Mistake::Unsupported => (
            "this build cannot read a manifest".to_owned(),
            "turn on the feature `manifest`: of `skills-build` for the macro, and of `skills-runtime` for `Loader`",
        ),
        Mistake::Unreadable(why) => (format!("the file cannot be read: {why}"), "save it as UTF-8 text"),
        Mistake::OutOfBounds(path) => (
            format!("{} leads out of the folder of a manifest that is not trusted", code(path)),
            "copy it into that folder",
        ),
        Mistake::Syntax(message) => (
            format!("this is not valid TOML: {message}"),
            "mend it here; text needs quotes, and a merge may have left its markers",
        ),
        Mistake::Lookalike { found, meant } => {
            let (kind, help) = match meant {
                "" => ("an invisible character", "delete it"),
                " " if found == '\u{a0}' => ("a no-break space", "replace it with an ordinary space"),
                " " => ("a typographic space", "replace it with an ordinary space"),
                _ => ("a curly quote", "write straight quotes"),
            };
            (format!("TOML does not allow {kind} (U+{:04X}) here", u32::from(found)), help)
        }
        Mistake::UnknownVersion { found, known } => (
            format!("the format's version is {found}, and this release reads up to {known}"),
            "update `cargo-skills`, `skills-build` and `skills-runtime`",
        ),
        Mistake::UnknownKey { key, known } => {
            (format!("there is no key {}", code(key)), &key_help(key, known))
        }
        Mistake::WrongType { key, found, expected } => {
            (format!("{} has the wrong type: {found}", code(key)), &format!("write {expected}"))
        }
        Mistake::Exclusive(one, other) => (format!("`{one}` and `{other}` exclude each other"), "remove one"),
        Mistake::TooManySources => {
            (format!("there are more than {SOURCES} sources"), "use several manifests")
        }
        Mistake::BadSourceName(name) => (
            format!("{} cannot name a source", code(name)),
            "use up to 64 ASCII letters, digits, `-` and `_`",
        ),
        Mistake::SourceNameTaken(name) => {
            (format!("{} differs only in case from another source", code(name)), "rename it")
        }
        Mistake::NoLocation(name) => (
            format!("the source {} does not say where its skills are", code(name)),
            "add `path`, `git` or `archive`",
        ),
        Mistake::NeedsGit(key) => (format!("`{key}` needs `git`"), "remove it"),
        Mistake::BadReference(name) => {
            (format!("{} cannot name a commit", code(name)), "write it as git does")
        }
        Mistake::SubdirLeavesSource => ("`subdir` leads out of the source".to_owned(), "remove each `..`"),
        Mistake::TooManySkillTables => {
            (format!("more than {SKILL_TABLES} skills have a table"), "use several manifests")
        }
        Mistake::NoSuchSkill { name, likely } => (
            format!("no source has a skill named {}", code(name)),
            &likely.map_or("remove its table".to_owned(), |likely| format!("write {}", code(likely))),
        ),
        Mistake::ContestedSkill { name, sources: [first, second] } => (
            format!("this table could be for the {} of `{first}` or of the untrusted `{second}`", code(name)),
            "leave the skill out of one source, with `skills` or `exclude`",
        ),
        Mistake::BadHost { help } => ("this does not name a host".to_owned(), help),
        Mistake::BadSecretName(name) => (
            format!("{} cannot name a variable", code(name)),
            "use ASCII letters, digits and `_`, and no digit first",
        ),
        Mistake::SecretWithoutHost(name) => (
            format!("the secret {} is for a host that is not granted", code(name)),
            "name one of the skill's `hosts`, with its port; the secret's value comes from the environment",
        ),
        Mistake::BadPackage(entry) => (
            format!("{} does not name a package", code(entry)),
            "write a name and perhaps versions, as in `openpyxl>=3.1` or `sharp@^0.33`, and no path or URL",
        ),
        Mistake::LockWithoutVersion => ("the lock has no `version`".to_owned(), RESTORE_LOCK),
        Mistake::DamagedEntry(key) => (format!("the entry for {} is damaged", code(key)), RESTORE_LOCK),
    };
    findings.add(message, help);
}

fn key_help(key: &str, known: &[&str]) -> String {
    match suggest::likely(key, known.iter().copied()) {
        Some(likely) => format!("write `{likely}`"),
        None => format!("remove it; the keys here are `{}`", known.join("`, `")),
    }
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
