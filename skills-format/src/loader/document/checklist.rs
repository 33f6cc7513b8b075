//! Reads `checklist`.

use super::Findings;
use super::node::{Node, Shape};
use crate::loader::finding::code;
use crate::loader::rule::Rule;

/// The id and text of each valid item. Either stands in for the other where only one is given.
pub(super) fn read(checklist: &Node, findings: &mut Findings<'_>) -> Vec<(String, String)> {
    let mut items: Vec<(String, String)> = Vec::new();
    let Shape::List(nodes) = &checklist.shape else {
        let message = format!("`checklist` must be a list, but holds {}", checklist.describe());
        findings.add(Rule::InvalidChecklist, &checklist.span, message, "start each item with `- `");
        return items;
    };
    for node in nodes {
        // A map has no place of its own, but its first key does.
        let span = &node.entries().first().map_or(node, |(key, _)| key).span;
        match item(node) {
            Some((id, _)) if items.iter().any(|(taken, _)| taken == id) => {
                let message = format!("two checklist items have the id {}", code(id));
                findings.add(Rule::InvalidChecklist, span, message, "give each item an `id` of its own");
            }
            Some((id, text)) => items.push((id.to_owned(), text.to_owned())),
            None => findings.add(
                Rule::InvalidChecklist,
                span,
                "a checklist item must be text, or a map with text for `item`, `id` or both",
                "write the item as text, in double quotes if it holds `: `",
            ),
        }
    }
    items
}

fn item(node: &Node) -> Option<(&str, &str)> {
    let (id, text) = match node.shape {
        Shape::Map(_) => (node.get("id"), node.get("item")),
        _ => (None, Some(node)),
    };
    Some((id.or(text)?.text()?, text.or(id)?.text()?))
}
