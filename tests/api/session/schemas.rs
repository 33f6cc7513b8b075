//! Schemas that every provider accepts, and arguments that have only the form that the schema shows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skills_runtime::{Tool, tool};

use super::fixture::{Expect, assert_has, open_with, probe, runtime};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Speed {
    /// Within a week.
    Post,
    /// Within a day.
    Courier,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Payment {
    Cash,
    Card { number: String },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Parcel {
    grams: u32,
    #[serde(default)]
    inside: Vec<Parcel>,
}

/// Book a delivery.
#[tool]
fn book(
    /// Where to.
    #[serde(rename = "to")]
    #[schemars(length(min = 1))]
    city: String,
    speed: Option<Speed>,
) -> Result<Value, String> {
    serde_json::to_value((city, speed)).map_err(|error| error.to_string())
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Order {
    parcel: Option<Parcel>,
    payment: Option<Payment>,
    speed: Option<Speed>,
    labels: Option<BTreeMap<String, Parcel>>,
    point: Option<(f32, String)>,
    extra: Option<Value>,
}

fn order() -> Tool {
    Tool::blocking("order", "Echoes.", |_, order: Order| Ok::<_, String>(order))
}

#[test]
fn the_schema_comes_from_the_parameters_and_their_attributes() {
    let speeds = "\"post\": Within a week.\n\"courier\": Within a day.";
    let properties = json!({
        "to": {"type": "string", "description": "Where to.", "minLength": 1},
        "speed": {"type": "string", "enum": ["post", "courier"], "description": speeds},
    });
    let expected = json!({"type": "object", "properties": properties, "required": ["to"]});
    assert_eq!(book::tool().spec().parameters(), &expected);

    let bare = Tool::blocking("now", "The time.", |_, ()| Ok::<_, String>(0));
    assert_eq!(bare.spec().parameters(), &json!({"type": "object", "properties": {}}));
}

#[test]
fn no_schema_has_what_a_provider_refuses() {
    let variants = Tool::blocking("pay", "Echoes.", |_, payment: Payment| Ok::<_, String>(payment));
    for tool in [order(), variants] {
        let schema = tool.spec().parameters();
        assert!(schema["type"] == "object" && schema["anyOf"].is_null(), "{schema}");
        for refused in
            ["\"$", "oneOf", "allOf", "const", "prefixItems", "additionalProperties", "\"type\":[", "null"]
        {
            assert!(!schema.to_string().contains(refused), "{refused} in {schema}");
        }
    }
}

#[tokio::test]
async fn what_the_schema_shows_is_decoded() {
    let parcel = json!({"grams": 2, "inside": [{"grams": 1, "inside": []}]});
    let arguments = json!({
        "parcel": parcel, "payment": {"card": {"number": "4"}}, "speed": "post",
        "labels": {"gift": parcel}, "point": [1.5, "north"], "extra": [[{"any": []}]],
    });
    let echo = open_with(order()).await.ok("order", arguments.clone()).await;
    assert_eq!(echo.parse::<Value>().unwrap(), arguments);
}

/// serde takes each of these, and a guardrail that looks for the schema's form would miss it.
#[tokio::test]
async fn a_value_in_another_form_than_the_schemas_is_refused() {
    let session = open_with(order()).await;
    for (arguments, place) in [
        (json!({"parcel": [9000]}), "parcel: "),
        (json!({"parcel": {"grams": 1, "inside": [[9000]]}}), "parcel.inside[0]: "),
        (json!({"labels": {"gift": [9000]}}), "labels.gift: "),
        (json!({"payment": {"card": ["4"]}}), "payment.card: "),
        (json!({"payment": {"cash": null}}), "payment: "),
        (json!({"speed": {"courier": null}}), "speed: "),
    ] {
        assert_has(&session.error("order", arguments).await, place);
    }
}

#[test]
fn a_tools_name_starts_with_a_letter_or_an_underscore() {
    for (name, is_legal) in [("a-1", true), ("_1", true), ("3d", false), ("-a", false)] {
        assert_eq!(runtime([]).tool(probe(name)).build().is_ok(), is_legal, "{name}");
    }
}
