//! Reads `governance`, and the `governance.*` keys under `metadata`.

use super::Findings;
use super::lists::{self, Separator};
use super::node::{Node, Shape};
use crate::governance::{KEYS, Key, SkillGovernance};
use crate::loader::finding::code;
use crate::loader::rule::Rule;
use crate::suggest;

/// The one key that is not a limit.
const GUARDRAILS: &str = "guardrails";

/// What governance keys start with under `metadata`.
pub(super) const PREFIX: &str = "governance.";

/// Every key under `governance`.
pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name).chain([GUARDRAILS])
}

/// The valid limits, and the names of the guardrails.
pub(super) fn read(root: &Node, findings: &mut Findings<'_>) -> (SkillGovernance, Vec<String>) {
    if let Some(node) = root.get("governance")
        && !matches!(node.shape, Shape::Map(_))
    {
        let message = format!("`governance` must be a map, but holds {}", node.describe());
        findings.add(
            Rule::InvalidGovernance,
            &node.span,
            message,
            "write indented lines such as `timeout: 10s`",
        );
    }

    let (mut governance, mut guardrails) = (SkillGovernance::new(), Vec::new());
    let mut seen = Vec::new();
    for (name, key, value) in settings(root) {
        if seen.contains(&name) {
            let message = format!("the governance key {} is set twice", code(&name));
            findings.add(Rule::InvalidGovernance, &key.span, message, "keep one of the two");
            continue;
        }
        let text = value.text().unwrap_or_default();
        let mut require = |is_valid: bool, expected: &str, example: &str| {
            if !is_valid && !value.is_empty() {
                let found = value.text().map_or(value.describe().to_owned(), code);
                let message = format!("`{name}` must be {expected}, but is {found}");
                findings.add(
                    Rule::InvalidGovernance,
                    &value.span,
                    message,
                    format!("write it like {example}"),
                );
            }
        };
        if let Some(limit) = Key::named(&name) {
            let read = limit.read(governance, text);
            require(read.is_some(), limit.expected, limit.examples);
            governance = read.unwrap_or(governance);
        } else if name == GUARDRAILS {
            let names = lists::read(value, Separator::CommaOrSpace);
            require(names.is_ok(), "a list of names", "`[audit, no_card_numbers]`");
            guardrails = names.unwrap_or_default();
        } else {
            report_unknown(&name, key, findings);
            continue;
        }
        seen.push(name);
    }
    (governance, guardrails)
}

/// Each governance setting, wherever it is written: its name with hyphens, its key and its value.
pub(super) fn settings(root: &Node) -> impl Iterator<Item = (String, &Node, &Node)> {
    [("governance", ""), ("metadata", PREFIX)].into_iter().flat_map(|(field, prefix)| {
        let entries = root.get(field).map(Node::entries).unwrap_or_default();
        entries.iter().filter_map(move |(key, value)| {
            Some((key.to_key().strip_prefix(prefix)?.replace('_', "-"), key, value))
        })
    })
}

fn report_unknown(name: &str, key: &Node, findings: &mut Findings<'_>) {
    let message = format!("there is no governance key {}", code(key.to_key().trim_start_matches(PREFIX)));
    let help = match suggest::likely(name, keys()) {
        Some(likely) => format!("write `{likely}`"),
        None => format!("use one of `{}`", keys().collect::<Vec<_>>().join("`, `")),
    };
    findings.add(Rule::InvalidGovernance, &key.span, message, help);
}
