//! Rewrites a function's arguments to the form that its schema shows.

use serde_json::{Map, Value};

use super::mistake::Mistake;
use super::parts::item;
use super::{Origin, Schema, alternatives, required};
use crate::discovery::arguments::decoded;
use crate::tool::MAX_DEPTH;

impl Schema {
    /// Decodes each string of JSON where a list or an object is wanted, and removes each `null` that stands for an
    /// optional argument of another type.
    ///
    /// Unless `is_strict`, it also removes the keys that a Rust type does not declare. serde would ignore one that a
    /// guardrail has seen, or take it for an alias that the guardrail has not looked for.
    pub(in crate::tool) fn normalize(&self, arguments: &mut Value, is_strict: bool) -> Result<(), Mistake> {
        let drops_unknown = !is_strict && self.origin == Origin::Derived;
        Normalizer { schema: self, drops_unknown, depth: 0 }.visit(vec![&self.root], arguments)
    }
}

struct Normalizer<'a> {
    schema: &'a Schema,
    drops_unknown: bool,
    depth: usize,
}

impl<'a> Normalizer<'a> {
    fn visit(&self, schemas: Vec<&'a Value>, value: &mut Value) -> Result<(), Mistake> {
        if let Some(decoded) = decoded(value)
            && schemas.iter().any(|schema| self.schema.allows_type(schema, &decoded))
            && !schemas.iter().any(|schema| self.schema.fits(schema, value))
        {
            *value = decoded;
        }
        if !value.is_array() && !value.is_object() {
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Mistake::new("is nested too deeply"));
        }
        let parts = self.schema.parts(schemas, value, |any_of| self.schema.closest(any_of, value));
        let inner = Self { depth: self.depth + 1, ..*self };
        match value {
            Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, value)| {
                let schemas = parts.iter().filter_map(|part| item(part, index));
                inner.visit(schemas.collect(), value).map_err(|mistake| mistake.at_index(index))
            }),
            Value::Object(map) => inner.visit_entries(&parts, map),
            _ => Ok(()),
        }
    }

    fn visit_entries(&self, parts: &[&'a Value], map: &mut Map<String, Value>) -> Result<(), Mistake> {
        // A model in strict mode must give every argument, and gives `null` for one that it would leave out.
        map.retain(|key, value| !value.is_null() || !self.is_left_out_by_null(parts, key));
        if self.drops_unknown && !parts.iter().any(|part| part["additionalProperties"] == false) {
            map.retain(|key, _| self.schema.property(parts, key).is_some());
        }
        map.iter_mut().try_for_each(|(key, value)| {
            let schemas = self.schema.property(parts, key).unwrap_or_default();
            self.visit(schemas, value).map_err(|mistake| mistake.at_key(key))
        })
    }

    fn is_left_out_by_null(&self, parts: &[&'a Value], key: &str) -> bool {
        let mut schemas = parts.iter().filter_map(|part| part["properties"].get(key)).peekable();
        if schemas.peek().is_none() {
            let mut variants = parts.iter().flat_map(|part| alternatives(part));
            let is_of_another_variant = variants.any(|variant| variant["properties"].get(key).is_some());
            return is_of_another_variant && self.schema.property(parts, key).is_none();
        }
        !schemas.any(|schema| self.schema.fits(schema, &Value::Null))
            && !parts.iter().flat_map(|part| required(part)).any(|name| name == key)
    }
}
