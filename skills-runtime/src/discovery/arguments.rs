//! Declares the arguments of the built-in tools, and reads them as models really send them.

use serde_json::{Map, Value, json};

use crate::ToolSpec;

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
    let mut schema = json!({"type": "object"});
    schema["properties"] = properties;
    schema["required"] = required.into();
    schema
}

pub(crate) fn parameter(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}

/// The schema does not list the skills' names, because it would then grow with the set.
pub(crate) fn name_parameter() -> Value {
    parameter("string", "The skill's name.")
}

pub(crate) fn offset_parameter() -> Value {
    parameter("integer", "Where to go on, as the end of the previous page says.")
}

/// The list or object that a model sent as a string of JSON, if `value` is one.
pub(crate) fn decoded(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str().filter(|text| text.trim_start().starts_with(['[', '{']))?).ok()
}

/// The arguments as an object. A model may also send that object as a string of JSON.
pub(crate) fn as_object(arguments: &mut Value) -> Result<&mut Map<String, Value>, String> {
    if let Some(object) = decoded(arguments) {
        *arguments = object;
    }
    arguments.as_object_mut().ok_or_else(|| "the arguments must be a JSON object".to_owned())
}

/// Gives each argument of a built-in tool the name and the type that `spec` declares, and removes nulls.
///
/// An error is the answer for the model.
pub(crate) fn normalize(spec: &ToolSpec, arguments: &mut Value) -> Result<(), String> {
    let (schema, arguments) = (spec.parameters(), as_object(arguments)?);
    arguments.retain(|_, value| !value.is_null());
    for &(alias, name) in ALIASES.iter().filter(|(_, name)| schema["properties"].get(name).is_some()) {
        if let Some(value) = arguments.remove(alias) {
            arguments.entry(name).or_insert(value);
        }
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(key) = required.find(|&key| !arguments.contains_key(key)) {
        return Err(format!("the argument `{key}` is missing"));
    }
    for (key, value) in arguments {
        let kind = schema["properties"][key]["type"].as_str();
        *value = convert(key, kind, value.take())
            .map_err(|wanted| format!("the argument `{key}` must be {wanted}"))?;
    }
    Ok(())
}

/// Converts `value` to the JSON type `kind`. The error describes what was expected.
fn convert(key: &str, kind: Option<&str>, value: Value) -> Result<Value, &'static str> {
    let text = || value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    match kind {
        // A name such as `404` may well come as a number.
        Some("string") if value.is_u64() && matches!(key, "name" | "id") => Ok(text().into()),
        Some("string") if !value.is_string() => Err("a string"),
        // Some providers make `"2"` or `2.0` of `2`.
        Some("integer") => {
            let text = text();
            let count = text.strip_suffix(".0").unwrap_or(&text).parse::<usize>();
            count.map(Value::from).map_err(|_| "a whole number, zero or more")
        }
        Some("boolean") => text().parse::<bool>().map(Value::from).map_err(|_| "true or false"),
        Some("array") => Ok(decoded(&value).unwrap_or(value)),
        _ => Ok(value),
    }
}

/// Arguments that have been through [`normalize`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arguments<'a>(pub(crate) &'a Value);

impl<'a> Arguments<'a> {
    /// Empty if it was left out.
    pub(crate) fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap_or_default()
    }

    /// Zero if it was left out.
    pub(crate) fn count(self, key: &str) -> usize {
        self.0[key].as_u64().and_then(|count| count.try_into().ok()).unwrap_or(0)
    }
}
