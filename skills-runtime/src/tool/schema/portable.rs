//! Rewrites a JSON Schema into the part that `OpenAI`, Anthropic and Gemini all accept.
//!
//! The result only guides the model. A call is checked against the full schema.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{Origin, Schema, entries, present};
use crate::model::strict_schema::is_accepted;

pub(super) type Keywords = Map<String, Value>;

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

impl Schema {
    /// The schema that a model is shown. Its type is `object`, unless the arguments have another type.
    pub(in crate::tool) fn portable(&self) -> Value {
        // schemars has inlined all but the references of a type to itself.
        let inlined = (self.origin == Origin::Given).then(|| self.inlined());
        let mut root = rewrite(inlined.as_ref().unwrap_or(&self.root));
        // Providers refuse alternatives at the top, so their properties become optional ones.
        if let Some(Value::Array(branches)) = root.remove("anyOf") {
            let mut properties = Keywords::new();
            for (name, property) in branches.iter().flat_map(|branch| entries(&branch["properties"])) {
                properties
                    .entry(name)
                    .and_modify(|known| widen(known, property))
                    .or_insert_with(|| property.clone());
            }
            merge(&mut root, Keywords::from_iter([("properties".to_owned(), properties.into())]));
        }
        root.entry("type").or_insert("object".into());
        if !root.get("properties").is_some_and(Value::is_object) {
            root.insert("properties".to_owned(), json!({}));
        }
        root.into()
    }
}

/// Makes `known`, the schema of one variant's property, also allow `other`, that of another variant's.
fn widen(known: &mut Value, other: &Value) {
    let form = |schema: &Value| {
        let keywords = entries(schema).filter(|&(key, _)| key != "description");
        keywords
            .map(|(key, value)| (key.to_owned(), (key != "enum").then(|| value.clone())))
            .collect::<HashMap<_, _>>()
    };
    if form(known) == form(other)
        && let (Value::Object(known), Value::Object(other)) = (&mut *known, other)
    {
        merge(known, other.clone());
    } else if let Some(Value::Array(forms)) = known.get_mut("anyOf") {
        forms.extend((!forms.contains(other)).then(|| other.clone()));
    } else {
        *known = json!({"anyOf": [known.take(), other]});
    }
}

fn rewrite(schema: &Value) -> Keywords {
    let kept = KEPT.iter().filter(|&&key| is_accepted(key, &schema[key]));
    let mut out: Keywords = kept.map(|&key| (key.to_owned(), schema[key].clone())).collect();
    let mut set = |key: &str, value: Value| drop(out.insert(key.to_owned(), value));

    // `null` is dropped from the types, since the model can leave an optional argument out instead.
    match present(&schema["type"]).filter(|&name| name != "null").collect::<Vec<_>>().as_slice() {
        // A reference remains where a type contains itself, or where it was too deep to inline.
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
fn either<'a>(branches: impl Iterator<Item = &'a Value>) -> Keywords {
    let mut branches: Vec<Keywords> =
        branches.filter(|branch| branch["type"] != "null").map(rewrite).collect();
    branches.dedup();
    if branches.len() <= 1 {
        return branches.pop().unwrap_or_default();
    }
    let branches: Vec<Value> = branches.into_iter().map(Value::from).collect();
    if !branches.iter().all(|branch| branch["type"] == "string" && branch["enum"].is_array()) {
        return Keywords::from_iter([("anyOf".to_owned(), branches.into())]);
    }
    // An enum whose variants have doc comments.
    let choices = branches.iter().flat_map(|branch| present(&branch["enum"])).cloned();
    let mut out =
        Keywords::from_iter([("type".to_owned(), "string".into()), ("enum".to_owned(), choices.collect())]);
    let explain =
        |branch: &Value| Some(format!("{}: {}", branch["enum"][0], branch["description"].as_str()?));
    let notes: Vec<String> = branches.iter().filter_map(explain).collect();
    out.extend((!notes.is_empty()).then(|| ("description".to_owned(), notes.join("\n").into())));
    out
}

pub(super) fn merge(out: &mut Keywords, part: Keywords) {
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
