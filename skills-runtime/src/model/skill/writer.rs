//! Writes the frontmatter of a skill that was made in code, so that it can be saved and read back.

use serde_json::{Map, Value, json};
use skills_format::fields::Fields;
use skills_format::governance::{self, SkillGovernance};
use skills_format::yaml_text::quoted;

/// The frontmatter between its fences, and the same as JSON.
pub(super) fn frontmatter(fields: &Fields, limits: SkillGovernance) -> (String, String) {
    let limits = governance::entries(limits)
        .map(|(key, text)| (key, text.parse::<u64>().map_or_else(|_| json!(text), Value::from)));
    let guardrails = present([("guardrails", json!(fields.guardrails))]);
    let checklist = fields.checklist.iter().map(|(id, text)| json!({"id": id, "item": text}));
    let metadata = fields.metadata.iter().map(|(key, value)| (key.as_str(), json!(value)));
    let entries: Vec<_> = present([
        ("name", json!(fields.name)),
        ("description", json!(fields.description)),
        ("when_to_use", json!(fields.when_to_use)),
        ("license", json!(fields.license)),
        ("compatibility", json!(fields.compatibility)),
        ("version", json!(fields.version)),
        ("author", json!(fields.author)),
        ("tags", json!(fields.tags)),
        ("allowed-tools", json!(fields.allowed_tools)),
        ("disable-model-invocation", json!(fields.hidden.then_some(true))),
        ("governance", limits.chain(guardrails).collect()),
        ("checklist", checklist.collect()),
        ("metadata", metadata.collect()),
    ])
    .collect();

    let lines: Vec<_> = entries.iter().map(|(key, value)| format!("{key}: {}\n", yaml(value))).collect();
    (format!("---\n{}---\n", lines.concat()), Value::from_iter(entries).to_string())
}

fn present<const N: usize>(entries: [(&str, Value); N]) -> impl Iterator<Item = (&str, Value)> {
    entries.into_iter().filter(|(_, value)| {
        !value.is_null()
            && !value.as_array().is_some_and(Vec::is_empty)
            && !value.as_object().is_some_and(Map::is_empty)
    })
}

/// JSON would nearly do, but YAML refuses some characters that JSON leaves unescaped.
fn yaml(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", items.iter().map(yaml).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", quoted(key), yaml(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
