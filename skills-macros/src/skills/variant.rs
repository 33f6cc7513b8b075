//! Names the variants of a catalogue.

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

/// The identifier for a skill: `CodeReview` for `code-review`, `_404` for `404`.
pub(super) fn name(skill: &str) -> String {
    let mut name = String::new();
    for word in skill.split(|c| c == '_' || !is_xid_continue(c)) {
        let mut letters = word.chars();
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    // The compiler compares identifiers in this form.
    let name: String = name.nfc().collect();
    match name.as_str() {
        "" => "__".to_owned(),
        "Self" | "ALL" => format!("_{name}"),
        _ if name.starts_with(is_xid_start) => name,
        _ => format!("_{name}"),
    }
}
