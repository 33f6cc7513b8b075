//! What makes a skill's name valid, and when two names are the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::limits::NAME_CHARS;

/// The form in which names are compared: macOS and editors disagree on how to spell `é`.
pub fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { Cow::Borrowed(name) } else { Cow::Owned(name.nfkc().collect()) }
}

/// Why `name` is not valid, as the end of a sentence about it.
pub fn flaw(name: &str) -> Option<String> {
    let length = name.nfc().count();
    if length == 0 {
        Some("is empty".to_owned())
    } else if length > NAME_CHARS {
        Some(format!("has {length} characters, over the limit of {NAME_CHARS}"))
    } else if name.chars().any(has_lowercase_form) {
        Some("has capital letters".to_owned())
    } else if let Some(stray) = name.chars().find(|&c| c != '-' && !is_word_char(c)) {
        Some(format!("contains {stray:?}"))
    } else if name.starts_with('-') || name.ends_with('-') {
        Some("starts or ends with a hyphen".to_owned())
    } else if name.contains("--") {
        Some("has two hyphens in a row".to_owned())
    } else if name.starts_with(is_combining_mark) {
        Some("starts with a combining mark".to_owned())
    } else {
        None
    }
}

/// The valid name that `text` most resembles, if there is one.
#[cfg(feature = "loader")]
pub fn repaired(text: &str) -> Option<String> {
    let lowercase = text.to_lowercase();
    let words: Vec<&str> = lowercase.split(|c| !is_word_char(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    flaw(&name).is_none().then_some(name)
}

/// What [`is_tool_name`] asks.
pub const TOOL_NAME_RULE: &str = "model providers want a tool's name to be 1 to 64 ASCII letters, digits, `_` or `-`, \
     and to start with a letter or `_`";

/// Whether every model provider accepts `name` for a tool.
pub fn is_tool_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    (1..=NAME_CHARS).contains(&name.len())
        && name.bytes().all(is_allowed)
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Marks count as letters, since scripts such as Devanagari and Thai cannot be written without them.
fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// Unlike `is_uppercase`, this is also true of title-case letters such as `ǅ`.
fn has_lowercase_form(c: char) -> bool {
    !c.to_lowercase().eq([c])
}

/// `name` for `plugin:name`, which is how the skills of a plugin refer to each other.
pub fn without_plugin(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, name)| name)
}
