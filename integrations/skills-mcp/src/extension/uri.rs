//! `skill://<name>/<path>`.

use percent_encoding::{percent_decode_str, utf8_percent_encode};

use crate::contents::{IN_NAME, IN_PATH};

const SCHEME: &str = "skill://";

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
