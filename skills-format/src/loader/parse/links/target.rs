//! Tells a link to a file from every other kind.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::path::BASE_DIR;

/// How Claude Code names a skill's own folder.
const VARIABLES: [&str; 2] = ["${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR"];

pub(crate) fn starts_at_variable(target: &str) -> bool {
    VARIABLES.iter().any(|variable| target.starts_with(variable))
}

/// The rest of `target`, if it starts with a placeholder for the skill's folder.
pub(crate) fn below_skill_dir(target: &str) -> Option<&str> {
    let rest = match target.as_bytes().first()? {
        b'{' => target.strip_prefix(BASE_DIR),
        b'$' => VARIABLES.iter().find_map(|variable| target.strip_prefix(variable)),
        _ => None,
    };
    rest?.strip_prefix(['/', '\\'])
}

/// The relative file that `target` names, or `None` for a URL, an anchor, a placeholder or a bare word.
pub(super) fn relative_file(target: &str) -> Option<Cow<'_, str>> {
    let target = below_skill_dir(target).unwrap_or(target);
    let path = target.split(['#', '?']).next()?;
    if is_absolute(path) || is_placeholder(path) || !has_extension(path) {
        return None;
    }
    Some(percent_decode_str(path).decode_utf8_lossy())
}

fn is_absolute(path: &str) -> bool {
    let first = path.split(['/', '\\']).next().unwrap_or_default();
    first.is_empty() || first == "~" || first.contains(':') || first.starts_with("www.")
}

fn is_placeholder(path: &str) -> bool {
    path.contains(['{', '<', '[', '$', '*', '…']) || path.contains("...")
}

/// `v1.2` has none: an extension holds a letter.
fn has_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
    })
}
