//! Replaces the references in a schema with their targets, since not every provider follows them.

use std::ptr;

use serde_json::Value;

use super::portable::{Keywords, merge};
use super::{Schema, entries};

/// How many references are followed, one inside another.
const MAX_LEVELS: usize = 16;

/// How many values may be copied from targets. Types that refer to each other multiply with each level.
const MAX_COPIES: usize = 20_000;

impl Schema {
    /// The root, with as many levels of references replaced as the limit on copies allows.
    pub(super) fn inlined(&self) -> Value {
        let within = |levels| Inliner { schema: self, levels, copies: 0 }.visit(&self.root, &[]);
        (0..=MAX_LEVELS).rev().find_map(within).unwrap_or_default()
    }
}

struct Inliner<'a> {
    schema: &'a Schema,
    levels: usize,
    copies: usize,
}

impl Inliner<'_> {
    /// Copies `value` with its references replaced. `open` lists the targets that were entered to reach it, which
    /// are not entered again. Gives `None` once [`MAX_COPIES`] is passed.
    fn visit(&mut self, value: &Value, open: &[&Value]) -> Option<Value> {
        self.copies += usize::from(!open.is_empty());
        if self.copies > MAX_COPIES {
            return None;
        }
        match value {
            Value::Object(_) => self.visit_object(value, open).map(Value::from),
            Value::Array(items) => items.iter().map(|item| self.visit(item, open)).collect(),
            other => Some(other.clone()),
        }
    }

    fn visit_object(&mut self, value: &Value, open: &[&Value]) -> Option<Keywords> {
        let is_root = ptr::eq(value, &raw const *self.schema.root);
        let shown = entries(value).filter(|(key, _)| !is_root || !["$defs", "definitions"].contains(key));
        let mut keywords: Keywords = shown
            .map(|(key, inner)| Some((key.to_owned(), self.visit(inner, open)?)))
            .collect::<Option<_>>()?;
        let Some(target) = self.schema.target(value) else {
            return Some(keywords);
        };
        let is_open = open.iter().chain([&&*self.schema.root]).any(|&outer| ptr::eq(outer, target));
        if is_open || open.len() == self.levels {
            keywords.extend(target.get("type").map(|name| ("type".to_owned(), name.clone())));
        } else if let Value::Object(target) = self.visit(target, &[open, &[target]].concat())? {
            keywords.remove("$ref");
            merge(&mut keywords, target);
        }
        Some(keywords)
    }
}
