//! The rules on keys that the loader or the specification does not know.

use super::node::Node;
use super::{Findings, fixes, governance};
use crate::loader::finding::code;
use crate::loader::rule::Rule;
use crate::suggest::within_one_typo;

const SPECIFIED: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const EXTENSIONS: [&str; 6] =
    ["version", "author", "tags", "governance", "checklist", "disable-model-invocation"];

/// Fields that hold one value. Their plural is another tool's field for several, not a typo.
const SINGULAR: [&str; 4] = ["name", "license", "version", "author"];

pub(super) fn check_spelling(root: &Node, findings: &mut Findings<'_>) {
    let source = findings.source;
    let mut report = |key: &Node, meant: &str, fix| {
        let message = format!("the key {} is not known, so it has no effect", code(&key.to_key()));
        findings.add_with_fix(Rule::MisspelledField, &key.span, &message, &format!("write {meant}"), fix);
    };
    for (key, _) in root.entries() {
        let written = key.text().unwrap_or_default();
        if let Some(known) = meant_key(written) {
            report(key, &code(known), fixes::key(source, root, key, known));
        } else if is_governance_key(written.trim_start_matches(governance::PREFIX)) && written.contains('.') {
            report(key, "it under `metadata`", None);
        }
    }
    // A limit that silently does not hold is the worst kind of typo, so `metadata` is searched too.
    for (key, value) in root.get("metadata").map(Node::entries).unwrap_or_default() {
        let written = key.text().unwrap_or_default();
        match written.split_once('.') {
            Some((head, rest)) if head != "governance" && within_one_typo(head, "governance") => {
                report(key, &code(&[governance::PREFIX, rest].concat()), None);
            }
            None if written == "governance"
                && value.entries().iter().any(|(inner, _)| is_governance_key(&inner.to_key())) =>
            {
                report(key, "`governance` at the top level", None);
            }
            _ => {}
        }
    }
}

pub(super) fn meant_key(written: &str) -> Option<&'static str> {
    let known = || SPECIFIED.into_iter().chain(EXTENSIONS);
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

fn is_governance_key(key: &str) -> bool {
    governance::keys().any(|known| known == key.replace('_', "-"))
}

pub(super) fn check_portability(root: &Node, findings: &mut Findings<'_>) {
    for (key, _) in root.entries() {
        let written = key.to_key();
        if !SPECIFIED.contains(&written.as_str()) {
            let help = match written.as_str() {
                "governance" => "write its keys under `metadata`, as in `governance.timeout: 10s`",
                _ => "move it under `metadata`",
            };
            let message = format!("the key {} is not in the Agent Skills specification", code(&written));
            findings.add(Rule::NonPortableField, &key.span, message, help);
        }
    }
}
