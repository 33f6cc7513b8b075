//! `skill://<name>/<path>`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const SCHEME: &str = "skill://";
/// All but RFC 3986's unreserved characters.
const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &IN_NAME.remove(b'/');

pub(super) fn of(skill: &str, path: &str) -> String {
    format!("{SCHEME}{}/{}", utf8_percent_encode(skill, IN_NAME), utf8_percent_encode(path, IN_PATH))
}

/// The skill's name and the path, which is empty for its folder. Both are only ever looked up, never opened.
pub(super) fn parse(uri: &str) -> Option<(String, String)> {
    let rest = uri.strip_prefix(SCHEME)?;
    let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
    let decode = |part| percent_decode_str(part).decode_utf8().ok().map(String::from);
    decode(name).zip(decode(path))
}
