//! Refuses the forms that serde accepts and the schema does not show, since a guardrail would miss them.
//!
//! They are a list for a struct, which is filled by position, and `{"variant": null}` for `"variant"`.

use serde_json::Value;

use super::schema::present;

/// Deeper than `serde_json` parses. It also ends a cycle of references.
const DEPTH: usize = 512;

pub(crate) fn check(schema: &Value, arguments: &Value) -> Result<(), String> {
    misfit(schema, schema, arguments, DEPTH)
        .map_or(Ok(()), |problem| Err(problem.trim_start_matches(['.', ':', ' ']).to_owned()))
}

/// The first such form in `value`, as `path: problem`.
fn misfit(root: &Value, schema: &Value, value: &Value, depth: usize) -> Option<String> {
    if !(value.is_array() || value.is_object()) || !schema.is_object() {
        return None;
    }
    let Some(depth) = depth.checked_sub(1) else { return Some(": this is nested too deeply".to_owned()) };
    let search = |schema, value| misfit(root, schema, value, depth);

    let referenced = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let in_parts =
        referenced.into_iter().chain(present(&schema["allOf"])).find_map(|part| search(part, value));
    let branches = present(&schema["anyOf"]).chain(present(&schema["oneOf"]));
    let in_every_branch = || {
        branches
            .filter(|b| may_be_meant(b, value))
            .map(|b| search(b, value))
            .collect::<Option<Vec<_>>>()?
            .pop()
    };

    in_parts.or_else(in_every_branch).or_else(|| match value {
        Value::Array(_) if !allows(schema, "array") => Some(": a list is not allowed here".to_owned()),
        Value::Object(_) if has_choice_as_key(schema, value) => {
            Some(": give the choice as a string".to_owned())
        }
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let item_schema = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
            Some(format!("[{index}]{}", search(item_schema, item)?))
        }),
        _ => value.as_object()?.iter().find_map(|(key, field)| {
            let field_schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            Some(format!(".{key}{}", search(field_schema, field)?))
        }),
    })
}

/// Whether an object has the keys and the tag of this variant of an enum.
fn may_be_meant(branch: &Value, value: &Value) -> bool {
    let has = |key: &str| {
        let tag = &branch["properties"][key]["const"];
        value.get(key).is_some_and(|field| tag.is_null() || field == tag)
    };
    value.is_array()
        || has_choice_as_key(branch, value)
        || (allows(branch, "object") && present(&branch["required"]).filter_map(Value::as_str).all(has))
}

fn has_choice_as_key(schema: &Value, value: &Value) -> bool {
    let choices = present(&schema["enum"]).chain(present(&schema["const"]));
    choices.filter_map(Value::as_str).any(|choice| value.get(choice).is_some())
}

fn allows(schema: &Value, kind: &str) -> bool {
    schema["type"].is_null() || present(&schema["type"]).any(|name| name == kind)
}
