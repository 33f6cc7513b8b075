//! The top-level keys that are known, and which of them an unknown key was meant as.

use crate::suggest::within_one_typo;

/// The keys of the Agent Skills specification.
pub(crate) const SPECIFIED: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const EXTENSIONS: [&str; 7] =
    ["version", "author", "tags", "governance", "checklist", "disable-model-invocation", "when_to_use"];

/// Fields that hold one value. Their plural is another tool's field for several, not a typo.
const SINGULAR: [&str; 4] = ["name", "license", "version", "author"];

pub(crate) fn known() -> impl Iterator<Item = &'static str> {
    SPECIFIED.into_iter().chain(EXTENSIONS)
}

/// The known key that `written` is a near miss of.
pub(crate) fn meant_key(written: &str) -> Option<&'static str> {
    let is_plural = written.strip_suffix('s').is_some_and(|singular| SINGULAR.contains(&singular));
    if is_plural || known().any(|key| key == written) {
        return None;
    }
    known().find(|key| within_one_typo(written, key) || have_same_letters(written, key))
}

pub(super) fn have_same_letters(a: &str, b: &str) -> bool {
    let letters = |key: &str| key.replace(['-', '_', ' '], "").to_lowercase();
    letters(a) == letters(b)
}
