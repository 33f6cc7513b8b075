//! Tools whose schema is given as JSON, as those of other servers are.

use serde_json::{Value, json};
use skills_runtime::BuildError;

use super::fixture::{Expect, assert_has, echo_with, open_with, runtime};

#[tokio::test]
async fn a_tool_from_a_schema_is_shown_it_inlined_and_held_to_all_of_it() {
    let point = json!({"type": "array", "items": {"type": "integer", "minimum": 0}});
    let tool = echo_with(json!({
        "type": "object",
        "properties": {"at": {"$ref": "#/$defs/point"}, "unit": {"type": "string", "enum": ["m", "ft"]}},
        "required": ["at"],
        "additionalProperties": false,
        "$defs": {"point": point},
    }));
    assert_eq!(tool.spec().parameters()["properties"]["at"], point);
    let session = open_with(tool).await;
    assert_eq!(session.ok("echo", json!({"at": "[1, 2]", "unit": null})).await, r#"{"at":[1,2]}"#);
    for (arguments, mistake) in [
        (json!({}), "missing field `at`"),
        (json!({"at": null}), "at: must have the type \"array\""),
        (json!({"at": [1, -2]}), "at[1]: must be at least 0"),
        (json!({"at": [], "unit": "km"}), r#"unit: must be "m" or "ft""#),
        (json!({"at": [], "units": "m"}), "no argument `units`; the nearest: `unit`"),
    ] {
        assert_has(&session.error("echo", arguments).await, mistake);
    }
}

#[tokio::test]
async fn a_schema_that_cannot_be_enforced_fails_the_build_and_a_cycle_ends() {
    for (schema, reason) in [
        (json!(true), "must be a JSON object"),
        (json!({"type": "string"}), "must be a struct"),
        (json!({"properties": {"a": {"$ref": "other.json"}}}), "other.json"),
        (json!({"properties": {"a": {"pattern": "("}}}), "/properties/a/pattern"),
        (
            json!({"properties": {"a": {"minimum": 0, "exclusiveMinimum": true}}}),
            "/properties/a/exclusiveMinimum",
        ),
    ] {
        let error = runtime([]).tool(echo_with(schema)).build().unwrap_err();
        assert!(matches!(error, BuildError::InvalidTool { .. }));
        assert_has(&error.to_string(), reason);
    }
    let session = open_with(echo_with(json!({"allOf": [{"$ref": "#"}], "required": ["a"]}))).await;
    assert_has(&session.error("echo", json!({})).await, "missing field `a`");
}

#[tokio::test]
async fn the_target_of_a_reference_is_enforced_wherever_it_is() {
    let schema =
        |code| json!({"properties": {"code": {"$ref": "#/components/code"}}, "components": {"code": code}});
    let session = open_with(echo_with(schema(json!({"pattern": "^a"})))).await;
    session.ok("echo", json!({"code": "ab"})).await;
    assert_has(&session.error("echo", json!({"code": "b"})).await, "code: must match the pattern");
    runtime([]).tool(echo_with(schema(json!({"pattern": "("})))).build().unwrap_err();
}

#[tokio::test]
async fn references_do_not_multiply_without_end() {
    let references = (0..20).map(|index| (format!("n{index}"), json!({"$ref": format!("#/$defs/n{index}")})));
    let mut properties: Value = references.clone().collect();
    properties["id"] = json!({"$ref": "#/$defs/id"});
    let node = json!({"type": "object", "properties": properties});
    let mut definitions: Value = references.map(|(name, _)| (name, node.clone())).collect();
    definitions["id"] = json!({"type": "integer", "minimum": 1});
    let tool = echo_with(json!({"properties": properties, "$defs": definitions}));

    let shown = &tool.spec().parameters()["properties"];
    assert_eq!(shown["n0"]["properties"]["id"], definitions["id"]);
    assert_eq!(shown["n0"]["properties"]["n1"]["properties"]["id"], json!({"type": "integer"}));
    let deep = json!({"n0": {"n1": {"n2": {"n3": {"id": 0}}}}});
    assert_has(&open_with(tool).await.error("echo", deep).await, "n0.n1.n2.n3.id: must be at least 1");

    let session = open_with(echo_with(json!({"anyOf": [{"allOf": vec![json!({"$ref": "#"}); 100]}]}))).await;
    session.ok("echo", json!({})).await;
}

#[test]
fn a_reference_to_a_file_is_not_followed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{}").unwrap();
    let schema = json!({"properties": {"a": {"$ref": format!("file://{}", file.path().display())}}});
    runtime([]).tool(echo_with(schema)).build().unwrap_err();
}

/// Checks that the argument `a` may be `good`, and that the answer to `bad` has `mistake`.
async fn enforces(schema: Value, good: Value, bad: Value, mistake: &str) {
    let session = open_with(echo_with(schema)).await;
    session.ok("echo", json!({"a": good})).await;
    assert_has(&session.error("echo", json!({"a": bad})).await, mistake);
}

#[tokio::test]
async fn every_keyword_is_enforced() {
    let (both, lone) = (json!({"x": 1, "y": 2}), json!({"x": 1}));
    let dependent = json!({"x": {"properties": {"y": true}, "required": ["y"]}});
    for (schema, good, bad, mistake) in [
        (json!({"contains": {"const": 1}}), json!([2, 1]), json!([2]), "a: "),
        (json!({"items": [true], "additionalItems": false}), json!([1]), json!([1, 2]), "a: "),
        (json!({"prefixItems": [true], "unevaluatedItems": false}), json!([1]), json!([1, 2]), "a: "),
        (json!({"uniqueItems": true}), json!([1, 1.5]), json!([1, 1.0]), "a: must not repeat an item"),
        (json!({"dependencies": {"x": ["y"]}}), both.clone(), lone.clone(), "a: missing field `y`"),
        (json!({"dependentRequired": {"x": ["y"]}}), both.clone(), lone.clone(), "a: missing field `y`"),
        (
            json!({"properties": {"x": true}, "dependentSchemas": dependent}),
            both.clone(),
            lone.clone(),
            "missing field `y`",
        ),
        (json!({"unevaluatedProperties": {"maximum": 1}}), lone, both, "a"),
        (json!({"pattern": r"^[^]\cJ\/\u0041$"}), json!("\n\n/A"), json!("A"), "a: must match the pattern"),
        (
            json!({"pattern": r"^(?<twice>\w)\k<twice>(?<!b)$"}),
            json!("aa"),
            json!("bb"),
            "a: must match the pattern",
        ),
        (json!({"multipleOf": 0.01}), json!(0.07), json!(0.075), "a: must be a multiple of 0.01"),
        (json!({"oneOf": [{"const": 1}, {"const": 2}]}), json!(1), json!(3), "a: must be 1 or 2"),
        (
            json!({"anyOf": [{"type": "null"}, {"type": "array", "items": {"minimum": 1}}]}),
            json!([1]),
            json!([0]),
            "a[0]: must be at least 1",
        ),
    ] {
        enforces(json!({"type": "object", "properties": {"a": schema}}), good, bad, mistake).await;
    }
}

#[tokio::test]
async fn every_kind_of_reference_is_followed() {
    for (reference, name, marker) in [
        (json!({"$ref": "#point"}), "p", json!({"$anchor": "point"})),
        (json!({"$dynamicRef": "#point"}), "p", json!({"$dynamicAnchor": "point"})),
        (json!({"$ref": "#/$defs/a%20b~1c"}), "a b/c", json!({})),
        (json!({"$ref": "urn:point"}), "p", json!({"$id": "urn:point"})),
    ] {
        let mut point = marker;
        point["type"] = "object".into();
        point["properties"] = json!({"x": {"minimum": 1}});
        let schema = json!({"properties": {"a": reference}, "$defs": {name: point}});
        assert_eq!(
            echo_with(schema.clone()).spec().parameters()["properties"]["a"]["properties"],
            point["properties"]
        );
        enforces(schema.clone(), json!(r#"{"x": 1}"#), json!({"x": 0}), "a.x: must be at least 1").await;
        enforces(schema, json!({}), json!({"y": 1}), "a: there is no argument `y`").await;
    }
    let recursive = json!({
        "$schema": "https://json-schema.org/draft/2019-09/schema",
        "properties": {"a": {"$recursiveRef": "#"}, "x": {"minimum": 1}},
    });
    enforces(recursive, json!({"x": 1}), json!({"x": 0}), "a.x: must be at least 1").await;
}
