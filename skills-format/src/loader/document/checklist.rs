//! Reads `checklist`.

use std::collections::HashSet;
use std::ops::Range;

use super::Findings;
use super::node::{Node, Shape};
use crate::loader::rule::Rule;

/// The id and text of each well-formed item. Either stands in for the other where only one is given.
pub(super) fn read(checklist: &Node, findings: &mut Findings<'_>) -> Vec<(String, String)> {
    let mut items = Vec::new();
    let Shape::List(nodes) = &checklist.shape else {
        let message = format!("`checklist` must be a list, but holds {}", checklist.describe());
        findings.add(Rule::InvalidChecklist, &checklist.span, message, "start each item with `- `");
        return items;
    };
    for node in nodes {
        match item(node) {
            Some((id, text)) => items.push((id.to_owned(), text.to_owned())),
            None => findings.add(
                Rule::InvalidChecklist,
                span(node),
                "a checklist item must be text, or a map with text for `item`, `id` or both",
                "write the item as text, in double quotes if it holds `: `",
            ),
        }
    }
    items
}

/// Where the item is written that [`read`] gave at `index`.
pub(super) fn span_of(checklist: &Node, index: usize) -> Option<&Range<usize>> {
    let Shape::List(nodes) = &checklist.shape else { return None };
    nodes.iter().filter(|node| item(node).is_some()).nth(index).map(span)
}

/// Keeps the first item with each id, for a skill that loads because `invalid-checklist` is allowed.
pub(super) fn drop_repeats(items: &mut Vec<(String, String)>) {
    let mut ids = HashSet::new();
    items.retain(|(id, _)| ids.insert(id.clone()));
}

fn item(node: &Node) -> Option<(&str, &str)> {
    let (id, text) = match node.shape {
        Shape::Map(_) => (node.get("id"), node.get("item")),
        _ => (None, Some(node)),
    };
    Some((id.or(text)?.text()?, text.or(id)?.text()?))
}

/// A map has no place of its own, but its first key does.
fn span(item: &Node) -> &Range<usize> {
    &item.entries().first().map_or(item, |(key, _)| key).span
}
