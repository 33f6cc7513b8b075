//! The name of a conversation's sandbox, which the service calls its `UserSessionId`.
//!
//! A name has at most 200 ASCII letters, digits, `_` and `-`. The official Python client gives the same
//! names, except where its own are ambiguous.

use serde_json::json;
use sha2::{Digest, Sha256};

/// A sandbox that replaces another is named `<first one's name>_r_<digest>`.
const SUCCESSOR: &str = "_r_";
const DIGEST_CHARS: usize = 12;

/// Leaves room for a successor's suffix.
const LONGEST_FIRST: usize = 200 - SUCCESSOR.len() - DIGEST_CHARS;

/// The name of a conversation's first sandbox.
pub(super) fn first(agent: &str, user: &str, id: &str) -> String {
    let joined = [agent, user, id].join("_");
    let mut name = joined.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if name != joined || name.len() > LONGEST_FIRST {
        name.truncate(LONGEST_FIRST - 1 - DIGEST_CHARS);
        name = format!("{name}_{}", digest(&joined, DIGEST_CHARS));
    }
    // User `a_b` in conversation `c` must not get the sandbox of user `a` in `b_c`, nor may a name pass for the
    // successor of someone else's sandbox.
    if user.contains('_') || id.contains('_') || first_of(&name) != name {
        return digest(&json!([agent, user, id]).to_string(), 40);
    }
    name
}

/// The name for a sandbox after those with `earlier_ids`. Every replica that has seen those comes to the same one.
pub(super) fn successor(first: &str, mut earlier_ids: Vec<&str>) -> String {
    earlier_ids.sort_unstable();
    format!("{first}{SUCCESSOR}{}", digest(&earlier_ids.join("\n"), DIGEST_CHARS))
}

/// `name` without a successor's suffix.
pub(super) fn first_of(name: &str) -> &str {
    let is_digest = |text: &str| text.len() == DIGEST_CHARS && text.bytes().all(|b| b.is_ascii_hexdigit());
    name.rsplit_once(SUCCESSOR).filter(|(_, suffix)| is_digest(suffix)).map_or(name, |(first, _)| first)
}

fn digest(text: &str, chars: usize) -> String {
    hex::encode(&Sha256::digest(text)[..chars / 2])
}
