//! What a session accepts, held against an independent JSON Schema validator.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skills_runtime::Tool;

use super::fixture::{Expect, echo, echo_with, open, runtime, tell};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Everything {
    #[schemars(range(min = 1, max = 9))]
    count: i32,
    #[schemars(length(min = 1, max = 2), regex(pattern = "^a"))]
    text: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 2))]
    set: BTreeSet<u8>,
    pair: Option<(u8, char)>,
    map: Option<BTreeMap<u8, Outside>>,
    inside: Option<Inside>,
    #[serde(default)]
    beside: Vec<Beside>,
    any: Option<Untagged>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outside {
    A,
    B(#[schemars(range(min = 1))] i8),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "t", rename_all = "lowercase")]
enum Inside {
    A {
        #[schemars(range(max = 1.5))]
        count: f64,
    },
    B {
        count: Option<String>,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "t", content = "c", rename_all = "lowercase")]
enum Beside {
    A(#[schemars(length(max = 1))] String),
    B(Vec<Beside>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Number(#[schemars(range(min = 2))] i8),
    Pair { a: u8, b: u8 },
}

fn sample() -> Value {
    json!({
        "count": 2, "text": "ab", "set": [1, 2], "pair": [1, "a"], "map": {"1": "a", "2": {"b": 1}},
        "inside": {"t": "a", "count": 1}, "beside": [{"t": "b", "c": [{"t": "a", "c": "a"}]}], "any": {"a": 1, "b": 2},
    })
}

/// Keywords that no derived schema has, over the same sample.
fn written_schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "count": {"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 10, "multipleOf": 2},
            "text": {"not": {"const": "b"}},
            "set": {"allOf": [{"minItems": 1}, {"items": {"enum": [1, 2, "a"]}}]},
            "map": {"propertyNames": {"maxLength": 1, "pattern": "^\\w$"}, "minProperties": 1, "maxProperties": 2},
            "inside": {"if": {"required": ["t"]}, "then": {"required": ["count"]}, "else": {"type": "string"}},
            "any": {"oneOf": [{"required": ["a"]}, {"required": ["c"]}, {"type": "integer"}]},
        },
        "patternProperties": {"^(pair|beside)$": {"type": "array", "prefixItems": [{"type": ["number", "object"]}]}},
        "additionalProperties": false,
        "required": ["count"],
    })
}

/// Changes one random part of `value`.
fn mutate(rng: &mut Rng, value: &mut Value) {
    let scraps = json!([null, -5, 0, 1, 2, 10, 1.75, true, "", "a", "b", "abc", [], [1, 1], [1, 2, 3], {}, {"a": null}]);
    let scrap = scraps[rng.usize(..17)].clone();
    match (value, rng.u8(..12)) {
        (Value::Object(map), 0) => map.retain(|_, _| rng.u8(..3) > 0),
        (Value::Object(map), 1) => {
            map.insert(["a", "b", "c", "t", "3"][rng.usize(..5)].to_owned(), scrap);
        }
        (Value::Array(items), 0) => items.push(scrap),
        (value @ (Value::Array(_) | Value::Object(_)), 2) => *value = value.to_string().into(),
        (Value::Object(map), 4..) if !map.is_empty() => {
            let index = rng.usize(..map.len());
            mutate(rng, map.values_mut().nth(index).unwrap());
        }
        (Value::Array(items), 4..) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            mutate(rng, &mut items[index]);
        }
        (value, _) => *value = scrap,
    }
}

pub(super) fn validator(schema: Value) -> impl Fn(&Value) -> bool {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:tool", schema).unwrap();
    let root = compiler.compile("urn:tool", &mut schemas).unwrap();
    move |value| schemas.validate(value, root).is_ok()
}

/// `decodes` says whether the tool's type takes a value that fits the schema.
async fn agree(tool: Tool, schema: Value, decodes: fn(&Value) -> bool) {
    // JSON Schema itself lets an unknown argument pass.
    let session = open(runtime([]).tool(tool.guardrail(tell())).strict_arguments(false)).await;
    let fits = validator(schema);
    let mut accepted = 0;
    for seed in 0..3000 {
        let (mut rng, mut written) = (Rng::with_seed(seed), sample());
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut rng, &mut written));
        let seen = session.seen("echo", written.clone()).await;
        if fits(&written) && decodes(&written) {
            assert!(seen.is_some(), "seed {seed}: {written} is refused");
        }
        if let Some(seen) = seen {
            assert!(fits(&seen), "seed {seed}: {seen} is accepted");
            assert_eq!(session.seen("echo", seen.clone()).await, Some(seen), "seed {seed}");
            accepted += 1;
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted} calls were accepted");
}

#[tokio::test]
async fn a_typed_tool_accepts_exactly_what_fits_its_schema() {
    let decodes = |value: &Value| Everything::deserialize(value).is_ok();
    agree(echo::<Everything>(), schemars::schema_for!(Everything).to_value(), decodes).await;
}

#[tokio::test]
async fn a_tool_from_a_schema_accepts_exactly_what_fits_it() {
    agree(echo_with(written_schema()), written_schema(), |_| true).await;
}
