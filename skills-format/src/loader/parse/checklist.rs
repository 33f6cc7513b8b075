//! Reads `checklist`.

use std::collections::HashSet;

use super::{Node, Shape};

/// The id and text of each well-formed item.
pub(super) fn read(checklist: &Node) -> Vec<(String, String)> {
    let Shape::List(nodes) = &checklist.shape else { return Vec::new() };
    nodes.iter().filter_map(item).map(|(id, text)| (id.to_owned(), text.to_owned())).collect()
}

/// Keeps the first item with each id, for a skill that loads because `invalid-checklist` is allowed.
pub(super) fn drop_repeats(items: &mut Vec<(String, String)>) {
    let mut ids = HashSet::new();
    items.retain(|(id, _)| ids.insert(id.clone()));
}

/// An item's id and text. Either stands in for the other where only one is given.
pub(crate) fn item(node: &Node) -> Option<(&str, &str)> {
    let (id, text) = match node.shape {
        Shape::Map(_) => (node.get("id"), node.get("item")),
        _ => (None, Some(node)),
    };
    Some((id.or(text)?.text()?, text.or(id)?.text()?))
}
