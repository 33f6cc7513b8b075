//! Rewrites a function's arguments to the form that its schema shows.

use serde_json::{Map, Value};

use super::parts::item;
use super::validate::unknown_key;
use super::{Mistake, Mode, Schema, required};
use crate::discovery::arguments::decoded;
use crate::tool::MAX_DEPTH;

impl Schema {
    /// Decodes each string of JSON where a list or an object is wanted, and removes each `null` that stands for an
    /// optional argument of another type. If `is_strict`, an unknown key is a mistake.
    pub(in crate::tool) fn normalize(&self, arguments: &mut Value, is_strict: bool) -> Result<(), Mistake> {
        Normalizer { schema: self, is_strict, depth: 0 }.visit(vec![&self.root], arguments)
    }
}

struct Normalizer<'a> {
    schema: &'a Schema,
    is_strict: bool,
    depth: usize,
}

impl<'a> Normalizer<'a> {
    fn visit(&self, schemas: Vec<&'a Value>, value: &mut Value) -> Result<(), Mistake> {
        if let Some(decoded) = decoded(value)
            && schemas.iter().any(|schema| self.schema.allows_type(schema, &decoded))
            && schemas.iter().all(|schema| self.schema.validate_part(schema, value, Mode::Exact).is_err())
        {
            *value = decoded;
        }
        if !value.is_array() && !value.is_object() {
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Mistake::new("is nested too deeply"));
        }
        let (parts, inner) = (self.schema.parts(schemas, value), Self { depth: self.depth + 1, ..*self });
        match value {
            Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, value)| {
                let schemas = parts.iter().map(|part| item(part, index)).filter(|item| !item.is_null());
                inner.visit(schemas.collect(), value).map_err(|mistake| mistake.at_index(index))
            }),
            Value::Object(map) => inner.visit_entries(&parts, map),
            _ => Ok(()),
        }
    }

    fn visit_entries(&self, parts: &[&'a Value], map: &mut Map<String, Value>) -> Result<(), Mistake> {
        // A model in strict mode must give every argument, and gives `null` for one that it would leave out.
        map.retain(|key, value| !value.is_null() || !self.is_left_out_by_null(parts, key));
        // An object whose schema lists no properties is free-form, unless it is the arguments themselves.
        let is_closed = self.depth == 1 || parts.iter().any(|part| part.get("properties").is_some());
        for (key, value) in map {
            let mut schemas: Vec<_> = parts.iter().flat_map(|part| self.schema.declared(part, key)).collect();
            if schemas.is_empty() {
                let additional = parts.iter().filter_map(|part| part.get("additionalProperties"));
                schemas.extend(additional.filter(|&schema| schema != false));
            }
            if self.is_strict && is_closed && schemas.is_empty() {
                return Err(unknown_key(key, parts));
            }
            self.visit(schemas, value).map_err(|mistake| mistake.at_key(key))?;
        }
        Ok(())
    }

    fn is_left_out_by_null(&self, parts: &[&Value], key: &str) -> bool {
        let mut schemas = parts.iter().filter_map(|part| part["properties"].get(key)).peekable();
        schemas.peek().is_some()
            && schemas.all(|schema| self.schema.validate_part(schema, &Value::Null, Mode::Exact).is_err())
            && !parts.iter().flat_map(|part| required(part)).any(|name| name == key)
    }
}
