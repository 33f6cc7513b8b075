//! Declares the arguments of the built-in tools, and reads them as models really send them.

use serde_json::{Map, Value, json};

/// What other kits call an argument, and what it is called here. Skills written for them teach those names.
const ALIASES: &[(&str, &str)] = &[
    ("skill_name", "name"),
    ("skill", "name"),
    ("file_path", "path"),
    ("resource_path", "path"),
    ("resource_id", "path"),
    ("script_id", "path"),
    ("script_path", "path"),
    ("arguments", "args"),
    ("check_item", "id"),
    ("item", "id"),
    ("state", "done"),
];

/// The schema of a tool's arguments.
pub(crate) fn object(properties: Value, required: &[&str]) -> Value {
    Value::from_iter([("type", json!("object")), ("properties", properties), ("required", json!(required))])
}

pub(crate) fn parameter(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}

/// It does not list the names, or it would grow with the set.
pub(crate) fn name_parameter() -> Value {
    parameter("string", "The skill's name.")
}

pub(crate) fn offset_parameter() -> Value {
    parameter("integer", "Where to go on, as the end of the previous page says.")
}

/// Renames other kits' arguments. Ours wins, and the other is removed, so each has a single value.
pub(crate) fn translate(arguments: &mut Map<String, Value>) {
    for &(alias, name) in ALIASES {
        if let Some(value) = arguments.remove(alias)
            && arguments.get(name).is_none_or(Value::is_null)
        {
            arguments.insert(name.to_owned(), value);
        }
    }
}

pub(crate) const NOT_AN_OBJECT: &str = "the arguments must be a JSON object";

/// Translated arguments. Each error is an answer for the model.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arguments<'a>(pub(crate) &'a Value);

impl<'a> Arguments<'a> {
    pub(crate) fn text(self, key: &str) -> Result<&'a str, String> {
        self.optional_text(key)?.ok_or_else(|| format!("the argument `{key}` is missing"))
    }

    /// A name such as `404` may well come as a number.
    pub(crate) fn identifier(self, key: &str) -> Result<String, String> {
        self.0[key]
            .as_u64()
            .map_or_else(|| self.text(key).map(str::to_owned), |number| Ok(number.to_string()))
    }

    pub(crate) fn optional_text(self, key: &str) -> Result<Option<&'a str>, String> {
        match &self.0[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text)),
            _ => Err(format!("the argument `{key}` must be a string")),
        }
    }

    #[allow(dead_code, reason = "only the tools of optional features have flags")]
    pub(crate) fn optional_flag(self, key: &str) -> Result<Option<bool>, String> {
        let flag = match &self.0[key] {
            Value::Null => return Ok(None),
            Value::String(text) => text.parse().ok(),
            other => other.as_bool(),
        };
        flag.map(Some).ok_or_else(|| format!("the argument `{key}` must be true or false"))
    }

    /// Also takes `"2"` and `2.0`, which some providers make of `2`.
    pub(crate) fn optional_count(self, key: &str) -> Result<Option<usize>, String> {
        let digits = match &self.0[key] {
            Value::Null => return Ok(None),
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let count = digits.strip_suffix(".0").unwrap_or(&digits).parse();
        count.map(Some).map_err(|_| format!("the argument `{key}` must be a whole number, zero or more"))
    }
}
