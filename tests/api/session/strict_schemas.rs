//! Schemas for strict mode, and for enums as a tool's whole arguments.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skills_runtime::SkillDiscoveryToolset;

use super::fixture::{Expect, billing, echo, echo_with, open, open_with, runtime};
use super::validation::validator;
use crate::support::LIBRARY;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Holder<T> {
    value: T,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "with", rename_all = "lowercase")]
enum Shape {
    Circle { radius: u8 },
    Box { width: u8, height: u8 },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Drawing {
    /// What it shows.
    #[schemars(length(min = 1))]
    title: String,
    #[serde(default)]
    copies: u8,
    shape: Option<Shape>,
    #[serde(default)]
    layers: Vec<Drawing>,
}

#[tokio::test]
async fn every_argument_is_required_and_null_leaves_an_optional_one_out() {
    let strict = echo::<Holder<Drawing>>().spec().strict_parameters().unwrap();
    let drawing = &strict["properties"]["value"];
    assert_eq!(drawing["properties"]["title"], json!({"type": "string", "description": "What it shows."}));
    assert_eq!(
        drawing["properties"]["copies"],
        json!({"type": ["integer", "null"], "minimum": 0, "maximum": 255})
    );
    for refused in ["oneOf", "const", "default", "$schema", "format"] {
        assert!(!strict.to_string().contains(refused), "{refused} in {strict}");
    }

    let layer = json!({"title": "b", "copies": 2, "shape": {"kind": "circle", "with": {"radius": 1}}, "layers": null});
    let call = json!({"value": {"title": "a", "copies": null, "shape": null, "layers": [layer]}});
    let fits = validator(strict);
    assert!(fits(&call));
    assert!(!fits(&json!({"value": {"title": "a"}})));
    assert!(!fits(&json!({"value": layer, "more": 1})));
    let answer: Value = open_with(echo::<Holder<Drawing>>()).await.ok("echo", call).await.parse().unwrap();
    assert_eq!(
        (&answer["value"]["copies"], &answer["value"]["layers"][0]["layers"]),
        (&json!(0), &json!([]))
    );
}

#[tokio::test]
async fn the_built_in_tools_and_one_without_arguments_can_be_strict() {
    let closed = json!({"type": "object", "properties": {}, "required": [], "additionalProperties": false});
    assert_eq!(echo::<()>().spec().strict_parameters(), Some(closed));
    assert!(
        SkillDiscoveryToolset::new(&LIBRARY).tools().iter().all(|tool| tool.strict_parameters().is_some())
    );
    let session = open(runtime([billing()]).discovery(true)).await;
    session.ok("list_skills", json!({"tag": null, "page": null})).await;
}

#[test]
fn what_strict_mode_cannot_say_gives_none() {
    let nested = |levels| {
        let object = |inner, _| json!({"type": "object", "properties": {"a": inner}});
        echo_with((0..levels).fold(json!({"type": "string"}), object))
    };
    assert!(nested(10).spec().strict_parameters().is_some());
    for tool in [
        echo::<Holder<BTreeMap<String, u8>>>(),
        echo::<Holder<(u8, String)>>(),
        echo::<Holder<Value>>(),
        echo::<Shape>(),
        nested(11),
    ] {
        assert_eq!(tool.spec().strict_parameters(), None, "{}", tool.spec().parameters());
    }
}

#[test]
fn an_adjacently_tagged_enum_requires_only_one_variants_fields() {
    let fits = validator(echo::<Shape>().spec().parameters().clone());
    assert!(fits(&json!({"kind": "circle", "with": {"radius": 1}})));
    assert!(fits(&json!({"kind": "box", "with": {"width": 1, "height": 2}})));
    assert!(!fits(&json!({"kind": "box", "with": {"width": 1}})));
    assert!(!fits(&json!({"kind": "star"})));
}

#[test]
fn a_spec_serializes_as_providers_take_it() {
    let parameters = json!({"type": "object", "properties": {}});
    assert_eq!(
        json!(echo::<()>().spec()),
        json!({"name": "echo", "description": "Echoes.", "parameters": parameters})
    );
}
