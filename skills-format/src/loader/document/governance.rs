//! Reads `governance`, and the `governance.*` keys under `metadata`.

use std::time::Duration;

use super::Findings;
use super::lists::{self, Separator};
use super::node::{Node, Shape};
use crate::loader::finding::code;
use crate::loader::rule::Rule;
use crate::suggest;

pub(super) const KEYS: [&str; 4] = ["timeout", "max-result-tokens", "max-retries", "guardrails"];

/// What governance keys start with under `metadata`.
pub(super) const PREFIX: &str = "governance.";

/// A skill's limits on its tools.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Governance {
    /// `timeout`, above zero.
    pub timeout: Option<Duration>,
    /// `max-result-tokens`, above zero.
    pub max_result_tokens: Option<u32>,
    /// `max-retries`.
    pub max_retries: Option<u32>,
}

/// The valid limits, and the names of the guardrails.
pub(super) fn read(root: &Node, findings: &mut Findings<'_>) -> (Governance, Vec<String>) {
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

    let (mut governance, mut guardrails) = (Governance::default(), Vec::new());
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
        match name.as_str() {
            "timeout" => {
                governance.timeout = parse_duration(text);
                require(governance.timeout.is_some(), "a time above zero", "`10s`, `2.5`, `500ms` or `2m`");
            }
            "max-result-tokens" => {
                governance.max_result_tokens = text.parse().ok().filter(|&tokens| tokens > 0);
                require(
                    governance.max_result_tokens.is_some(),
                    "a whole number from 1 to 4294967295",
                    "`2000`",
                );
            }
            "max-retries" => {
                governance.max_retries = text.parse().ok();
                require(governance.max_retries.is_some(), "a whole number from 0 to 4294967295", "`2`");
            }
            "guardrails" => {
                let names = lists::read(value, Separator::CommaOrSpace);
                require(names.is_ok(), "a list of names", "`[audit, no_card_numbers]`");
                guardrails = names.unwrap_or_default();
            }
            _ => {
                let help = match suggest::likely(&name, KEYS) {
                    Some(likely) => format!("write `{likely}`"),
                    None => format!("use one of `{}`", KEYS.join("`, `")),
                };
                findings.add(
                    Rule::InvalidGovernance,
                    &key.span,
                    format!("there is no governance key {}", code(key.to_key().trim_start_matches(PREFIX))),
                    help,
                );
                continue;
            }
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

/// Parses a time above zero: seconds, or a number followed by `ms`, `s`, `m` or `h`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(digits);
    let seconds_per_unit = match unit.trim() {
        "ms" => 0.001,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hour" | "hours" => 3600.0,
        _ => return None,
    };
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds_per_unit)
        .ok()
        .filter(|time| !time.is_zero())
}
