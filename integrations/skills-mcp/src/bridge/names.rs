//! Gives another server's tools names that every model provider accepts.

use std::collections::{HashMap, HashSet};

const MAX_CHARS: usize = 64;

/// A legal name for each of the distinct `originals`, and no two the same.
///
/// Skills and guardrails know a tool by its name. So a clash is settled by a hash rather than by a count, which would
/// pass a name to another tool when the server's list changes.
pub(super) fn assign(prefix: &str, originals: &[&str]) -> Vec<String> {
    let prefix = if prefix.is_empty() { String::new() } else { legal(&format!("{prefix}_")) };
    let wanted = |original: &str| format!("{prefix}{original}");
    let plain: Vec<String> = originals.iter().map(|&original| legal(&wanted(original))).collect();
    let mut uses = HashMap::<&str, usize>::new();
    for name in &plain {
        *uses.entry(name).or_default() += 1;
    }
    let mut taken: HashSet<String> = plain.iter().cloned().collect();
    let name = |(&original, plain): (&&str, &String)| {
        if plain.len() <= MAX_CHARS && (uses[plain.as_str()] == 1 || *plain == wanted(original)) {
            return plain.clone();
        }
        let mut hash = crc32fast::hash(original.as_bytes());
        loop {
            let suffix = format!("_{hash:08x}");
            let name = format!("{}{suffix}", &plain[..plain.len().min(MAX_CHARS - suffix.len())]);
            if taken.insert(name.clone()) {
                return name;
            }
            hash = hash.wrapping_add(1);
        }
    };
    originals.iter().zip(&plain).map(name).collect()
}

/// `name` in ASCII letters, digits, `_` and `-`, starting with a letter or `_`.
fn legal(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { name } else { format!("_{name}") }
}
