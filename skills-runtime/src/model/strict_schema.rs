//! Rewrites a JSON Schema for `OpenAI`'s strict mode, in which every property is required and no other is allowed.

use serde_json::{Map, Value, json};

type Schema = Map<String, Value>;

/// How deep objects and lists may nest.
const MAX_DEPTH: usize = 10;

/// Keywords that strict mode takes as they are. Other constraints are left out, and a session still enforces them.
const KEPT: [&str; 11] = [
    "type",
    "description",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "pattern",
];

/// Keywords that decide a value's form, and that strict mode has no equivalent of.
const INEXPRESSIBLE: [&str; 5] = ["allOf", "not", "if", "prefixItems", "patternProperties"];

const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

/// `None` if `schema` cannot be expressed in strict mode.
pub(super) fn of(schema: &Value) -> Option<Value> {
    let mut schema = schema.as_object()?.clone();
    // A tool with no arguments.
    schema.insert("type".to_owned(), "object".into());
    schema.entry("properties").or_insert_with(|| json!({}));
    let mut root = rewrite(&schema.clone().into(), 0)?;
    for (key, definitions) in DEFINITIONS.iter().filter_map(|&key| Some((key, schema.get(key)?.as_object()?)))
    {
        let rewritten = definitions.iter().map(|(name, schema)| Some((name, rewrite(schema, 1)?)));
        root.insert(key.to_owned(), rewritten.collect::<Option<_>>()?);
    }
    Some(root.into())
}

/// Whether providers take `value` for a `keyword` that they know. One that they do not take fails the whole request.
pub(crate) fn is_accepted(keyword: &str, value: &Value) -> bool {
    const LOOKAROUND: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

    match (keyword, value) {
        ("pattern", Value::String(pattern)) => !LOOKAROUND.iter().any(|start| pattern.contains(start)),
        // A flag here is the form of draft 4.
        ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) | (_, Value::Null) => false,
        _ => true,
    }
}

fn rewrite(schema: &Value, depth: usize) -> Option<Schema> {
    let has = |key: &str| schema.get(key).is_some();
    let forms = ["$ref", "anyOf", "oneOf", "properties"].into_iter().filter(|key| has(key));
    if INEXPRESSIBLE.into_iter().any(has) || forms.count() > 1 {
        return None;
    }
    if let Some(reference) = schema["$ref"].as_str() {
        // Strict mode allows no keyword beside `$ref`. Only the root and its definitions keep their paths in the
        // result, so a reference to anything else might dangle.
        let is_definition = |key| reference.rsplit_once('/').is_some_and(|(at, _)| at == format!("#/{key}"));
        let is_kept = reference == "#" || DEFINITIONS.into_iter().any(is_definition);
        return is_kept.then(|| single("$ref", reference));
    }
    let kept = KEPT.into_iter().filter(|key| is_accepted(key, &schema[key]));
    let mut out: Schema = kept.map(|key| (key.to_owned(), schema[key].clone())).collect();
    out.extend(schema.get("const").map(|choice| ("enum".to_owned(), json!([choice]))));
    if let Some(branches) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let branches = branches.iter().map(|branch| rewrite(branch, depth));
        out.insert("anyOf".to_owned(), branches.collect::<Option<_>>()?);
        return Some(out);
    }
    if !has("type") {
        let is_text = out.get("enum")?.as_array()?.iter().all(Value::is_string);
        out.insert("type".to_owned(), is_text.then_some("string")?.into());
    }
    let deeper = Some(depth + 1).filter(|&depth| depth <= MAX_DEPTH);
    if has_type(&out, "array") {
        out.insert("items".to_owned(), rewrite(&schema["items"], deeper?)?.into());
    }
    if has_type(&out, "object") {
        out.extend(closed_object(schema, deeper?)?);
    }
    Some(out)
}

/// `None` for a map, whose keys cannot be listed.
fn closed_object(schema: &Value, depth: usize) -> Option<Schema> {
    let none = Schema::new();
    let declared = match (schema["properties"].as_object(), &schema["additionalProperties"]) {
        (Some(declared), Value::Null) => declared,
        (declared, Value::Bool(false)) => declared.unwrap_or(&none),
        _ => return None,
    };
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let properties = declared.iter().map(|(name, property)| {
        let property = rewrite(property, depth)?;
        Some((name, if is_required(name) { property } else { nullable(property) }))
    });
    let mut out = single("properties", properties.collect::<Option<Value>>()?);
    out.insert("required".to_owned(), declared.keys().cloned().collect());
    out.insert("additionalProperties".to_owned(), false.into());
    Some(out)
}

/// The model leaves an optional argument out by giving `null`.
fn nullable(mut schema: Schema) -> Schema {
    let null = json!({"type": "null"});
    if schema.contains_key("$ref") {
        return single("anyOf", json!([schema, null]));
    }
    if let Some(name @ Value::String(_)) = schema.get_mut("type") {
        *name = json!([name.take()]);
    }
    for (key, member) in [("type", "null".into()), ("enum", Value::Null), ("anyOf", null)] {
        if let Some(Value::Array(members)) = schema.get_mut(key)
            && !members.contains(&member)
        {
            members.push(member);
        }
    }
    schema
}

fn has_type(schema: &Schema, name: &str) -> bool {
    schema
        .get("type")
        .is_some_and(|own| own == name || own.as_array().is_some_and(|all| all.contains(&name.into())))
}

fn single(key: &str, value: impl Into<Value>) -> Schema {
    Schema::from_iter([(key.to_owned(), value.into())])
}
