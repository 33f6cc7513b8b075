//! Works out which variant of an untagged enum serde will choose.
//!
//! serde takes the first variant whose Rust type can hold the value. It knows nothing of the bounds that attributes
//! add to the schema, so this looks only at the keywords that stand for a type.

use std::net::IpAddr;

use jsonschema::formats;
use serde_json::Value;

use super::parts::{has_type, is_choice, item};
use super::{Schema, alternatives, present, required};

/// How many references and alternatives are followed for one value, which ends a cycle.
const MAX_HOPS: usize = 16;

impl Schema {
    pub(super) fn serdes_choice<'a>(&self, variants: &'a Value, value: &Value) -> Option<&'a Value> {
        present(variants).find(|variant| self.can_hold(variant, value, MAX_HOPS))
    }

    fn can_hold(&self, schema: &Value, value: &Value, hops: usize) -> bool {
        let holds = |part: &Value| hops > 0 && self.can_hold(part, value, hops - 1);
        schema != false
            && has_type(schema, value)
            && is_choice(schema, value)
            && self.can_hold_contents(schema, value)
            && self.included(schema).all(holds)
            && (alternatives(schema).next().is_none() || alternatives(schema).any(holds))
    }

    fn can_hold_contents(&self, schema: &Value, value: &Value) -> bool {
        let holds = |part: &Value, inner: &Value| self.can_hold(part, inner, MAX_HOPS);
        match value {
            Value::Null | Value::Bool(_) => true,
            Value::Number(number) => {
                !present(&schema["type"]).any(|name| name == "integer")
                    || number.as_i128().is_some_and(|number| is_in_range(&schema["format"], number))
            }
            Value::String(text) => can_parse(schema, text),
            Value::Array(items) => {
                // A tuple or an array has a fixed length.
                let length = schema["minItems"].as_u64().filter(|_| schema["minItems"] == schema["maxItems"]);
                length.is_none_or(|length| length == items.len() as u64)
                    && (items.iter().enumerate())
                        .all(|(index, inner)| item(schema, index).is_none_or(|part| holds(part, inner)))
            }
            Value::Object(map) => {
                required(schema).all(|key| map.contains_key(key))
                    && map.iter().all(|(key, inner)| match self.property(&[schema], key) {
                        Some(parts) => parts.iter().all(|part| holds(part, inner)),
                        None => schema["additionalProperties"] != false,
                    })
            }
        }
    }
}

/// schemars names the Rust type of an integer in `format`.
fn is_in_range(format: &Value, number: i128) -> bool {
    match format.as_str().unwrap_or_default() {
        "int8" => i8::try_from(number).is_ok(),
        "int16" => i16::try_from(number).is_ok(),
        "int32" => i32::try_from(number).is_ok(),
        "int64" | "int" => i64::try_from(number).is_ok(),
        "uint8" => u8::try_from(number).is_ok(),
        "uint16" => u16::try_from(number).is_ok(),
        "uint32" => u32::try_from(number).is_ok(),
        "uint64" | "uint" | "uint128" => number >= 0,
        _ => true,
    }
}

/// Some types are written as a string, and hold only certain ones.
fn can_parse(schema: &Value, text: &str) -> bool {
    let is_char = schema["minLength"] == 1 && schema["maxLength"] == 1;
    match schema["format"].as_str().unwrap_or_default() {
        "date" => formats::is_valid_date(text),
        "date-time" => formats::is_valid_datetime(text),
        "ip" => text.parse::<IpAddr>().is_ok(),
        "ipv4" => formats::is_valid_ipv4(text),
        "ipv6" => formats::is_valid_ipv6(text),
        "uri" => formats::is_valid_uri(text),
        "uuid" => formats::is_valid_uuid(text),
        _ => !is_char || text.chars().count() == 1,
    }
}
