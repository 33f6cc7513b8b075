//! Applies YAML's merge keys, as in `<<: *defaults`, which the parser leaves as they are.

use std::collections::HashSet;

use super::node::{Node, Shape};

/// Replaces each merge key at or below `node` with the entries that it brings.
///
/// A map's own keys win, and then those of the earlier map in a list.
pub(super) fn apply(node: &mut Node, source: &str) {
    match &mut node.shape {
        Shape::List(items) => items.iter_mut().for_each(|item| apply(item, source)),
        Shape::Map(entries) => {
            for (_, value) in &mut *entries {
                apply(value, source);
            }
            if let Some(index) = entries.iter().position(|(key, value)| is_merge(key, value, source)) {
                let (_, merged) = entries.remove(index);
                let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.to_key()).collect();
                entries
                    .extend(into_entries(merged).into_iter().filter(|(key, _)| taken.insert(key.to_key())));
            }
        }
        Shape::Null | Shape::Scalar(..) => {}
    }
}

/// In quotes, or with a value that is not one or more maps, `<<` is an ordinary key.
fn is_merge(key: &Node, value: &Node, source: &str) -> bool {
    let is_map = |node: &Node| matches!(node.shape, Shape::Map(_));
    key.text() == Some("<<")
        && !source[..key.span.start].ends_with(['"', '\''])
        && (is_map(value) || matches!(&value.shape, Shape::List(items) if items.iter().all(is_map)))
}

fn into_entries(merged: Node) -> Vec<(Node, Node)> {
    match merged.shape {
        Shape::Map(entries) => entries,
        Shape::List(maps) => maps.into_iter().flat_map(into_entries).collect(),
        Shape::Null | Shape::Scalar(..) => Vec::new(),
    }
}
