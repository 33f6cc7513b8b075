//! Finds the parts of a schema that describe a value, through references and alternatives.

use std::cell::Cell;
use std::ptr;

use serde_json::Value;

use super::constraints::{has_type, is_choice};
use super::{Schema, entries, present, required};

/// How many references and alternatives are followed to find a type, which ends a cycle.
const MAX_HOPS: usize = 64;

/// How much a value resembles one alternative of an enum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Type,
    Tag,
    RequiredKeys,
}

impl Schema {
    /// `schemas`, and all that they refer to or include for `value`.
    pub(super) fn parts<'a>(&'a self, mut schemas: Vec<&'a Value>, value: &Value) -> Vec<&'a Value> {
        let mut next = 0;
        while let Some(&schema) = schemas.get(next) {
            let alternatives = ["anyOf", "oneOf"].iter().flat_map(|key| self.closest(&schema[key], value));
            for part in self.included(schema).chain(alternatives) {
                if !schemas.iter().any(|&known| ptr::eq(known, part)) {
                    schemas.push(part);
                }
            }
            next += 1;
        }
        schemas
    }

    /// The `alternatives` that `value` resembles most. Any that it fits is among them.
    pub(super) fn closest<'a>(&self, alternatives: &'a Value, value: &Value) -> Vec<&'a Value> {
        let typed = present(alternatives).filter(|schema| self.allows_type(schema, value));
        let ranked: Vec<_> =
            typed.map(|schema| (likeness(self.target(schema).unwrap_or(schema), value), schema)).collect();
        let best = ranked.iter().map(|&(likeness, _)| likeness).max();
        ranked.into_iter().filter(|&(likeness, _)| Some(likeness) == best).map(|(_, schema)| schema).collect()
    }

    /// Whether `schema` allows some value of the same JSON type.
    pub(super) fn allows_type(&self, schema: &Value, value: &Value) -> bool {
        self.allows_type_within(schema, value, &Cell::new(MAX_HOPS))
    }

    fn allows_type_within(&self, schema: &Value, value: &Value, hops: &Cell<usize>) -> bool {
        let allows = |inner: &Value| {
            hops.replace(hops.get().saturating_sub(1)) == 0 || self.allows_type_within(inner, value, hops)
        };
        has_type(schema, value)
            && self.included(schema).all(allows)
            && ["anyOf", "oneOf"].iter().all(|key| schema[key].is_null() || present(&schema[key]).any(allows))
    }

    /// The schemas that a value must fit as well as `schema` itself.
    pub(super) fn included<'a>(&'a self, schema: &'a Value) -> impl Iterator<Item = &'a Value> {
        self.target(schema).into_iter().chain(present(&schema["allOf"]))
    }

    /// The schemas that `schema` has for the value at `key`, by name or by pattern.
    pub(super) fn declared<'a>(&self, schema: &'a Value, key: &str) -> Vec<&'a Value> {
        let matching =
            entries(&schema["patternProperties"]).filter(|(pattern, _)| self.matches(pattern, key));
        schema["properties"].get(key).into_iter().chain(matching.map(|(_, inner)| inner)).collect()
    }
}

/// The schema of the item at `index`, which is null if there is none.
pub(super) fn item(schema: &Value, index: usize) -> &Value {
    schema["prefixItems"].get(index).unwrap_or(&schema["items"])
}

fn likeness(schema: &Value, value: &Value) -> Likeness {
    let has_tag = |(key, property)| value.get(key).is_none_or(|tag| is_choice(property, tag));
    let is_given = |key| {
        value.get(key).is_some_and(|given| !given.is_null() || has_type(&schema["properties"][key], given))
    };
    if !is_choice(schema, value) || !entries(&schema["properties"]).all(has_tag) {
        Likeness::Type
    } else if value.is_object() && !required(schema).all(is_given) {
        Likeness::Tag
    } else {
        Likeness::RequiredKeys
    }
}
