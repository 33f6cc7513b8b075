//! Reads `governance`, and the `governance.*` keys under `metadata`.

use super::Node;
use super::fields::have_same_letters;
use super::lists::{self, Separator};
use crate::governance::{KEYS, SkillGovernance};
use crate::suggest::within_one_typo;

/// The one key that is not a limit.
pub(crate) const GUARDRAILS: &str = "guardrails";

/// What governance keys start with under `metadata`.
pub(crate) const PREFIX: &str = "governance.";

/// Every key under `governance`.
pub(crate) fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name).chain([GUARDRAILS])
}

/// The governance key that `written` is, or is a near miss of.
pub(crate) fn meant_key(written: &str) -> Option<&'static str> {
    keys().find(|key| is_spelling_of(written, key))
}

/// Whether `written` is `key`, or a near miss of it.
pub(crate) fn is_spelling_of(written: &str, key: &str) -> bool {
    within_one_typo(&written.replace('_', "-"), key) || have_same_letters(written, key)
}

/// Whether this entry of a map was meant as `governance` with its settings, wherever it stands.
pub(crate) fn is_block(key: &Node, value: &Node) -> bool {
    !value.entries().is_empty()
        && within_one_typo(&key.to_key(), "governance")
        && value.entries().iter().any(|(inner, _)| meant_key(&inner.to_key()).is_some())
}

/// The limits that are valid.
pub(super) fn limits(root: &Node) -> SkillGovernance {
    KEYS.iter().fold(SkillGovernance::new(), |limits, key| {
        let text = setting(root, key.name).and_then(Node::text);
        text.and_then(|text| key.read(limits, text)).unwrap_or(limits)
    })
}

/// The names of the guardrails.
pub(super) fn guardrails(root: &Node) -> Vec<String> {
    setting(root, GUARDRAILS).and_then(|list| lists::read(list, Separator::CommaOrSpace)).unwrap_or_default()
}

/// The value of the first setting with this name.
pub(super) fn setting<'a>(root: &'a Node, name: &str) -> Option<&'a Node> {
    settings(root).find(|(written, ..)| written == name).map(|(.., value)| value)
}

/// Each governance setting, wherever it is written: its name with hyphens, its key and its value.
pub(crate) fn settings(root: &Node) -> impl Iterator<Item = (String, &Node, &Node)> {
    [("governance", ""), ("metadata", PREFIX)].into_iter().flat_map(|(field, prefix)| {
        let entries = root.get(field).map(Node::entries).unwrap_or_default();
        entries.iter().filter_map(move |(key, value)| {
            Some((key.to_key().strip_prefix(prefix)?.replace('_', "-"), key, value))
        })
    })
}
