//! Finds the parts of a schema that describe a value, through references and alternatives.

use std::cell::Cell;
use std::ptr;

use serde_json::Value;

use super::{Schema, choices, entries, present, required};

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
    /// `schemas`, and all that they refer to or include for `value`. `choose` picks among the alternatives of an `anyOf`.
    pub(super) fn parts<'a>(
        &'a self,
        mut schemas: Vec<&'a Value>,
        value: &Value,
        mut choose: impl FnMut(&'a Value) -> Vec<&'a Value>,
    ) -> Vec<&'a Value> {
        let mut next = 0;
        while let Some(&schema) = schemas.get(next) {
            let any_of = schema.get("anyOf").map(&mut choose);
            let one_of = schema.get("oneOf").map(|one_of| self.closest(one_of, value));
            let alternatives = any_of.into_iter().chain(one_of).flatten();
            for part in self.included(schema).chain(alternatives).chain(self.conditional(schema, value)) {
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

    /// The schemas that `schema` adds because of what `value` holds, and the condition itself.
    fn conditional<'a>(&self, schema: &'a Value, value: &Value) -> Vec<&'a Value> {
        let condition = schema.get("if");
        let branch =
            condition.and_then(|test| schema.get(if self.fits(test, value) { "then" } else { "else" }));
        let dependents = entries(&schema["dependentSchemas"]).chain(entries(&schema["dependencies"]));
        let dependents = dependents.filter(|(key, _)| value.get(key).is_some()).map(|(_, inner)| inner);
        condition.into_iter().chain(branch).chain(dependents).collect()
    }

    /// The schemas for the value at `key` of an object that `parts` describe. `None` if the key is unknown.
    pub(super) fn property<'a>(&self, parts: &[&'a Value], key: &str) -> Option<Vec<&'a Value>> {
        let matches =
            |pattern| self.compiled.as_ref().is_ok_and(|compiled| compiled.key_matches(pattern, key));
        let named = parts.iter().filter_map(|part| part["properties"].get(key));
        let patterns = parts.iter().flat_map(|part| entries(&part["patternProperties"]));
        let matching = patterns.filter(|&(pattern, _)| matches(pattern)).map(|(_, inner)| inner);
        let mut schemas: Vec<_> = named.chain(matching).collect();
        if schemas.is_empty() {
            let others =
                parts.iter().flat_map(|part| [&part["additionalProperties"], &part["unevaluatedProperties"]]);
            schemas.extend(others.filter(|&schema| !schema.is_null() && schema != false));
        }
        let is_known = !schemas.is_empty()
            || parts.iter().flat_map(|part| required(part)).any(|name| name == key)
            || !parts.iter().any(|part| self.lists_its_keys(part));
        is_known.then_some(schemas)
    }

    /// An object whose schema lists no properties is free-form, unless it is the arguments themselves.
    fn lists_its_keys(&self, schema: &Value) -> bool {
        schema.get("properties").is_some()
            || schema["additionalProperties"] == false
            || (ptr::eq(schema, &raw const *self.root) && schema.get("type").is_some())
    }
}

/// The schema of the item at `index`. Before draft 2020-12, the items of a tuple were listed in `items`.
pub(super) fn item(schema: &Value, index: usize) -> Option<&Value> {
    let (first, rest) =
        if schema["items"].is_array() { ("items", "additionalItems") } else { ("prefixItems", "items") };
    schema[first].get(index).or_else(|| schema.get(rest)).or_else(|| schema.get("unevaluatedItems"))
}

/// Whether `value` has a type that the keyword `type` allows.
pub(super) fn has_type(schema: &Value, value: &Value) -> bool {
    let is = |name: &Value| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(_) => name == "number" || name == "integer",
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    };
    schema["type"].is_null() || present(&schema["type"]).any(is)
}

/// Whether `value` is one that the keywords `const` and `enum` allow.
pub(super) fn is_choice(schema: &Value, value: &Value) -> bool {
    let is = |choice: &Value| choice == value || (choice.is_number() && choice.as_f64() == value.as_f64());
    choices(schema).next().is_none() || choices(schema).any(is)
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
