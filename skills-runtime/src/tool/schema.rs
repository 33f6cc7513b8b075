//! Rewrites a JSON Schema into the part that `OpenAI`, Anthropic and Gemini all accept.
//!
//! The result only guides the model. Arguments are still decoded by their real types.

use serde_json::{Map, Value, json};

type Schema = Map<String, Value>;

/// Keywords that need no rewriting.
const KEPT: [&str; 10] = [
    "description",
    "required",
    "default",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
    "pattern",
];

/// The schema of a tool's arguments. Its type is `object` unless theirs cannot be one.
pub(crate) fn portable(schema: &Value) -> Value {
    let mut root = rewrite(schema);
    // Providers refuse alternatives at the top, so their properties become optional ones.
    if let Some(Value::Array(branches)) = root.remove("anyOf") {
        for branch in &branches {
            merge(&mut root, Schema::from_iter([("properties".to_owned(), branch["properties"].clone())]));
        }
    }
    root.entry("type").or_insert("object".into());
    if !root.get("properties").is_some_and(Value::is_object) {
        root.insert("properties".to_owned(), json!({}));
    }
    root.into()
}

fn rewrite(schema: &Value) -> Schema {
    let kept = KEPT.iter().filter(|&&key| !schema[key].is_null());
    let mut out: Schema = kept.map(|&key| (key.to_owned(), schema[key].clone())).collect();
    let mut set = |key: &str, value: Value| drop(out.insert(key.to_owned(), value));

    // Leaving an optional argument out says what `null` would.
    match present(&schema["type"]).filter(|&name| name != "null").collect::<Vec<_>>().as_slice() {
        // Only a type that contains itself is still a reference.
        [] if schema["$ref"].is_string() => set("type", "object".into()),
        [] => {}
        [name] => set("type", (*name).clone()),
        names => set("anyOf", names.iter().map(|name| json!({"type": name})).collect()),
    }
    let choices: Vec<Value> = present(&schema["enum"]).chain(present(&schema["const"])).cloned().collect();
    if !choices.is_empty() {
        set("enum", choices.into());
    }
    if schema["format"] == "date-time" {
        set("format", schema["format"].clone());
    }
    if let Some(properties) = schema["properties"].as_object() {
        set(
            "properties",
            properties.iter().map(|(name, property)| (name.clone(), rewrite(property))).collect(),
        );
    }
    if present(&schema["type"]).any(|name| name == "array") {
        set("items", either(present(&schema["items"]).chain(present(&schema["prefixItems"]))).into());
    }
    if schema["additionalProperties"].is_object() {
        let values = Value::from(rewrite(&schema["additionalProperties"]));
        let description = schema["description"].as_str().unwrap_or_default();
        set("description", format!("{description} Any keys, each with a value like {values}.").trim().into());
    }
    merge(&mut out, either(present(&schema["anyOf"]).chain(present(&schema["oneOf"]))));
    for part in present(&schema["allOf"]) {
        merge(&mut out, rewrite(part));
    }
    out
}

/// The simplest schema for a value that fits one of `branches`.
fn either<'a>(branches: impl Iterator<Item = &'a Value>) -> Schema {
    let mut branches: Vec<Schema> = branches.filter(|branch| branch["type"] != "null").map(rewrite).collect();
    branches.dedup();
    if branches.len() <= 1 {
        return branches.pop().unwrap_or_default();
    }
    let branches: Vec<Value> = branches.into_iter().map(Value::from).collect();
    if !branches.iter().all(|branch| branch["type"] == "string" && branch["enum"].is_array()) {
        return Schema::from_iter([("anyOf".to_owned(), branches.into())]);
    }
    // An enum whose variants have doc comments.
    let choices = branches.iter().flat_map(|branch| present(&branch["enum"])).cloned();
    let mut out =
        Schema::from_iter([("type".to_owned(), "string".into()), ("enum".to_owned(), choices.collect())]);
    let explain =
        |branch: &Value| Some(format!("{}: {}", branch["enum"][0], branch["description"].as_str()?));
    let notes: Vec<String> = branches.iter().filter_map(explain).collect();
    out.extend((!notes.is_empty()).then(|| ("description".to_owned(), notes.join("\n").into())));
    out
}

fn merge(out: &mut Schema, part: Schema) {
    for (key, value) in part {
        match (out.get_mut(&key), value) {
            (None | Some(Value::Null), value) => drop(out.insert(key, value)),
            (Some(Value::Object(inner)), Value::Object(more)) => merge(inner, more),
            (Some(Value::Array(names)), Value::Array(more)) => {
                let new: Vec<Value> = more.into_iter().filter(|name| !names.contains(name)).collect();
                names.extend(new);
            }
            (Some(Value::String(text)), Value::String(more)) if key == "description" && *text != more => {
                text.extend(["\n", &more]);
            }
            _ => {}
        }
    }
}

/// The items of a list, or the value itself, less nulls.
pub(crate) fn present(value: &Value) -> impl Iterator<Item = &Value> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter(|item| !item.is_null())
}
