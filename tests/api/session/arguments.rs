//! A function's arguments are decoded and checked before any guardrail sees them.

use serde_json::{Value, json};
use skills_runtime::Verdict;
use skills_runtime::schemars::{self, JsonSchema};
use skills_runtime::serde::{Deserialize, Serialize};

use super::fixture::{Expect, after, assert_has, before, billing, echo, open, open_with, runtime, tell};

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
        (json!({"amount": 501}), "amount: must be at most 500"),
        (json!({"amount": "lots"}), "amount: invalid type"),
        (json!({"amount": 1, "notes": ["a", "b", "c"]}), "notes: must have at most 2 items"),
        (json!({"amount": 1, "notes": "[\"\"]"}), "notes[0]: must have at least 1 characters"),
        (json!({"amount": 1, "code": "0012"}), "code: must match the pattern"),
        (json!({"amount": 1, "code": "١٢٣٤"}), "code: must match the pattern"),
        (
            json!({"amount": 1, "to": {"bank": {"number": "7", "days": 0}}}),
            "to.bank.days: must be at least 1",
        ),
        (json!({"amount": 1, "to": {"cash": null}}), "to: give the choice as a string"),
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
        (json!({"amount": 1, "to": bank.to_string()}), json!({"amount": 1, "to": bank})),
        (json!(r#" {"amount": 1}"#), json!({"amount": 1})),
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
async fn a_misnamed_optional_argument_is_never_shown_to_an_approver() {
    /// Refund an invoice, in full unless an amount is given.
    #[skills_runtime::tool]
    fn refund(invoice: &str, cents: Option<u64>) -> Result<u64, &'static str> {
        if invoice == "7" { Ok(cents.unwrap_or(50_000)) } else { Err("no such invoice") }
    }
    let session = open_with(refund::tool().guardrail(before("clerk", Verdict::ask("a refund")))).await;
    let answer = session.error("refund", json!({"invoice": "7", "amount_cents": 500})).await;
    assert_has(&answer, "there is no argument `amount_cents`; the nearest: `cents`");
    assert_eq!((session.pending(), session.ran()), (vec![], vec![]));
}

#[tokio::test]
async fn no_alias_passes_a_guardrail_unseen() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Limit {
        #[serde(alias = "max")]
        cents: Option<u32>,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Card {
        #[serde(flatten)]
        total: Limit,
        #[serde(default)]
        daily: Vec<Limit>,
    }
    let session = open_with(echo::<Card>()).await;
    assert_has(&session.error("echo", json!({"max": 9})).await, "there is no argument `max`");
    assert_has(
        &session.error("echo", json!({"daily": [{"max": 9}]})).await,
        "daily[0]: there is no argument `max`",
    );

    let lax = open(runtime([]).tool(echo::<Card>()).strict_arguments(false)).await;
    let answer: Value = lax.ok("echo", json!({"max": 9, "daily": [{"max": 9}]})).await.parse().unwrap();
    assert_eq!(answer, json!({"cents": null, "daily": [{"cents": null}]}));

    let session = open_with(echo::<Refund>()).await;
    for (arguments, mistake) in [
        (json!({"cents": 1}), "there is no argument `cents`"),
        (json!({"amount": 1, "to": "notes"}), r#"to: must be "cash""#),
        (
            json!({"amount": 1, "to": {"bank": {"iban": "7", "days": 1}}}),
            "to.bank: there is no argument `iban`",
        ),
    ] {
        assert_has(&session.error("echo", arguments).await, mistake);
    }
}

#[tokio::test]
async fn a_value_keeps_the_bounds_of_the_variant_that_serde_chooses() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Amount {
        Small {
            #[schemars(range(max = 100))]
            cents: u16,
        },
        Large {
            cents: u64,
            reason: Option<String>,
        },
        Whole(#[schemars(range(max = 9))] i64),
        Share(#[schemars(range(max = 0.5))] f64),
        Host(std::net::IpAddr),
        Name(#[schemars(length(max = 3))] String),
        Pair([u8; 2]),
        List(#[schemars(length(max = 3))] Vec<u8>),
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Pay {
        amount: Amount,
    }
    let session = open_with(echo::<Pay>()).await;
    for (amount, mistake) in [
        (json!({"cents": 500}), "amount.cents: must be at most 100"),
        (json!({"cents": 5, "reason": "late"}), "amount: there is no argument `reason`"),
        (json!(10), "amount: must be at most 9"),
        (json!(1.0), "amount: must be at most 0.5"),
        (json!("abcd"), "amount: must have at most 3 characters"),
        (json!([1, 2, 3, 4]), "amount: must have at most 3 items"),
    ] {
        assert_has(&session.error("echo", json!({"amount": amount})).await, mistake);
    }
    let large = json!({"cents": 70_000, "reason": "late"});
    for amount in [
        json!({"cents": 100}),
        large,
        json!(9),
        json!(0.5),
        json!("127.0.0.1"),
        json!("abc"),
        json!([1, 2, 3]),
    ] {
        let arguments = json!({"amount": amount});
        assert_eq!(session.ok("echo", arguments.clone()).await.parse::<Value>().unwrap(), arguments);
    }
}

#[test]
fn a_pattern_that_does_not_compile_fails_the_build() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Coupon {
        #[schemars(regex(pattern = "^[A-Z"))]
        code: String,
    }
    assert_has(&runtime([]).tool(echo::<Coupon>()).build().unwrap_err().to_string(), "^[A-Z");
}

#[test]
fn a_model_is_shown_no_pattern_with_lookaround() {
    let tool = echo::<Refund>();
    assert_eq!(tool.spec().parameters()["properties"]["code"], json!({"type": "string"}));
    assert_eq!(
        tool.spec().strict_parameters().unwrap()["properties"]["code"],
        json!({"type": ["string", "null"]})
    );
}

#[tokio::test]
async fn an_unknown_argument_is_refused_with_the_nearest_name() {
    let builder = || runtime([billing()]).discovery(true).tool(echo::<Refund>());
    let (lax, strict) = (open(builder().strict_arguments(false)).await, open(builder()).await);
    for (tool, arguments, mistake) in [
        ("echo", json!({"amount": 1, "note": []}), "no argument `note`; the nearest: `notes`"),
        ("list_skills", json!({"pages": 1}), "no argument `pages`; the nearest: `page`"),
    ] {
        lax.ok(tool, arguments.clone()).await;
        assert_has(&strict.error(tool, arguments).await, mistake);
    }
    strict.ok("load_skill", json!({"skill_name": "billing"})).await;

    let bare = open(runtime([]).tool(echo::<()>())).await;
    bare.ok("echo", json!({})).await;
    assert_has(&bare.error("echo", json!({"a": 1})).await, "no argument `a`");
}
