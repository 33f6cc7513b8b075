//! A function's arguments are decoded and checked before any guardrail sees them.

use serde_json::{Value, json};
use skills_runtime::schemars::{self, JsonSchema};
use skills_runtime::serde::{Deserialize, Serialize};
use skills_runtime::{BuildError, Verdict};

use super::fixture::{
    Expect, after, assert_has, before, billing, echo, echo_with, open, open_with, runtime, tell,
};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "skills_runtime::serde")]
struct Refund {
    #[schemars(range(min = 1, max = 500))]
    #[serde(alias = "cents")]
    amount: i64,
    #[schemars(length(max = 2), inner(length(min = 1)))]
    #[serde(default, alias = "remarks")]
    notes: Vec<String>,
    #[schemars(regex(pattern = r"^(?!00)\d{4}$"))]
    code: Option<String>,
    memo: Option<String>,
    to: Option<Account>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Account {
    #[serde(alias = "notes")]
    Cash,
    Bank {
        #[serde(alias = "iban")]
        number: String,
        #[schemars(range(min = 1))]
        days: i8,
    },
}

#[tokio::test]
async fn a_call_that_breaks_the_schema_is_malformed_and_never_held() {
    let tool = echo::<Refund>().max_retries(0).guardrail(before("clerk", Verdict::ask("a refund")));
    let session = open_with(tool).await;
    for (arguments, mistake) in [
        (json!({"amount": -5}), "amount: must be at least 1"),
        (json!({"cents": 501}), "amount: must be at most 500"),
        (json!({"amount": "lots"}), "amount: invalid type"),
        (json!({"amount": 1, "notes": ["a", "b", "c"]}), "notes: must have at most 2 items"),
        (json!({"amount": 1, "notes": "[\"\"]"}), "notes[0]: must have at least 1 characters"),
        (json!({"amount": 1, "code": "0012"}), "code: must match the pattern"),
        (json!({"amount": 1, "code": "١٢٣٤"}), "code: must match the pattern"),
        (
            json!({"amount": 1, "to": {"bank": {"number": "7", "days": 0}}}),
            "to.bank.days: must be at least 1",
        ),
        (json!({"amount": 1, "to": {"bank": {"iban": "7", "days": 0}}}), "invalid arguments: to.bank"),
        (json!({"amount": 1, "cents": 9}), "duplicate field `amount`"),
    ] {
        assert_has(&session.error("echo", arguments).await, mistake);
    }
    assert_eq!((session.pending(), session.ran()), (vec![], vec![]));
    session.held("echo", json!({"amount": 500, "code": "1234"})).await;
}

#[tokio::test]
async fn a_null_for_another_variants_field_lifts_no_bound() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Payment {
        New {
            #[schemars(range(min = 1))]
            amount: i64,
        },
        Repeated {
            id: String,
        },
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Pay {
        payment: Payment,
    }
    let session = open_with(echo::<Pay>()).await;
    let paying = |amount| json!({"payment": {"amount": amount, "id": null}});
    assert_has(&session.error("echo", paying(-5)).await, "payment.amount: must be at least 1");
    assert_eq!(session.ok("echo", paying(5)).await, r#"{"payment":{"amount":5}}"#);
}

#[tokio::test]
async fn an_output_guardrail_sees_the_answer_to_a_malformed_call() {
    let session = open_with(echo::<Refund>().guardrail(after("hide", Verdict::replace("hidden")))).await;
    assert_eq!(session.error("echo", json!({})).await, "hidden");
}

#[tokio::test]
async fn a_guardrail_sees_the_arguments_as_the_tool_gets_them() {
    let session = open_with(echo::<Refund>().guardrail(tell())).await;
    let bank = json!({"bank": {"number": "7", "days": 1}});
    for (written, seen) in [
        (json!({"amount": 1, "notes": "[\"a\"]"}), json!({"amount": 1, "notes": ["a"]})),
        (json!({"amount": 1, "remarks": "[\"a\"]"}), json!({"amount": 1, "notes": ["a"]})),
        (json!({"amount": 1, "to": bank.to_string()}), json!({"amount": 1, "to": bank})),
        (json!(r#" {"cents": 1}"#), json!({"amount": 1})),
        (json!({"amount": 1, "notes": null, "code": null}), json!({"amount": 1, "code": null})),
        (
            json!({"amount": 1, "memo": "[1]", "notes": ["{}"]}),
            json!({"amount": 1, "memo": "[1]", "notes": ["{}"]}),
        ),
    ] {
        assert_eq!(session.seen("echo", written).await.as_ref(), Some(&seen));
        assert_eq!(session.seen("echo", seen.clone()).await, Some(seen));
    }
    let twice = json!(json!(["a"]).to_string()).to_string();
    assert_has(&session.error("echo", json!({"amount": 1, "notes": twice})).await, "notes: invalid type");
}

#[tokio::test]
async fn an_alias_of_a_nested_field_or_a_variant_still_works() {
    let session = open_with(echo::<Refund>()).await;
    for (to, decoded) in [
        (json!("notes"), json!("cash")),
        (json!({"bank": {"iban": "7", "days": 1}}), json!({"bank": {"number": "7", "days": 1}})),
    ] {
        let answer: Value = session.ok("echo", json!({"amount": 1, "to": to})).await.parse().unwrap();
        assert_eq!(answer["to"], decoded);
    }
}

#[tokio::test]
async fn strict_arguments_refuses_an_unknown_one_with_the_nearest_name() {
    let builder = || runtime([billing()]).discovery(true).tool(echo::<Refund>());
    let (lax, strict) = (open(builder()).await, open(builder().strict_arguments(true)).await);
    for (tool, arguments, mistake) in [
        ("echo", json!({"amount": 1, "note": []}), "no argument `note`; the nearest: `notes`"),
        ("list_skills", json!({"pages": 1}), "no argument `pages`; the nearest: `page`"),
    ] {
        lax.ok(tool, arguments.clone()).await;
        assert_has(&strict.error(tool, arguments).await, mistake);
    }
    strict.ok("echo", json!({"cents": 1})).await;
    strict.ok("load_skill", json!({"skill_name": "billing"})).await;

    let bare = open(runtime([]).tool(echo::<()>()).strict_arguments(true)).await;
    bare.ok("echo", json!({})).await;
    assert_has(&bare.error("echo", json!({"a": 1})).await, "no argument `a`");
}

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
        (json!({"dependentRequired": {"a": ["b"]}}), "a dependency"),
        (json!({"properties": {"a": {"$ref": "other.json"}}}), "`$ref`"),
        (json!({"properties": {"a": {"pattern": "("}}}), "regular expression"),
        (json!({"properties": {"a": {"minimum": 0, "exclusiveMinimum": true}}}), "older"),
    ] {
        let error = runtime([]).tool(echo_with(schema)).build().unwrap_err();
        assert!(matches!(error, BuildError::InvalidTool { .. }));
        assert_has(&error.to_string(), reason);
    }
    let session = open_with(echo_with(json!({"not": {"$ref": "#"}}))).await;
    assert_has(&session.error("echo", json!({})).await, "too large or complex");
}

#[tokio::test]
async fn the_target_of_a_reference_is_enforced_wherever_it_is() {
    let schema =
        |code| json!({"properties": {"code": {"$ref": "#/components/code"}}, "components": {"code": code}});
    let session = open_with(echo_with(schema(json!({"pattern": "^a"})))).await;
    session.ok("echo", json!({"code": "ab"})).await;
    assert_has(&session.error("echo", json!({"code": "b"})).await, "code: must match the pattern");
    runtime([]).tool(echo_with(schema(json!({"contains": true})))).build().unwrap_err();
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
    assert_has(&session.error("echo", json!({})).await, "too large or complex");
}
