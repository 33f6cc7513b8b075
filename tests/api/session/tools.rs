//! Functions and closures as tools, and what the model hears of their results and its mistakes.

use std::collections::BTreeMap;
use std::convert::Infallible;

use serde_json::json;
use skills_runtime::{Context, Session, SkillRuntime, Tool, tool};

use super::fixture::{Expect, assert_has, billing, context, open, open_with, probe, runtime};

struct Currency(&'static str);

/// Add up a bill.
///
/// Amounts are in cents.
#[tool]
fn total(context: &Context, label: &str, cents: &[u32], tip: Option<u32>) -> Result<String, &'static str> {
    let Currency(currency) = context.get().ok_or("no currency")?;
    Ok(format!("{label}: {} {currency}", cents.iter().chain(&tip).sum::<u32>()))
}

/// Parse a number.
#[tool]
async fn r#parse(r#type: String) -> Result<Vec<i8>, Box<dyn std::error::Error>> {
    tokio::task::yield_now().await;
    Ok(vec![r#type.parse()?])
}

#[tokio::test]
async fn a_marked_function_stays_callable_and_is_described_by_its_comment() {
    assert_eq!(total(&Context::new().with(Currency("EUR")), "Tea", &[1, 2], None).unwrap(), "Tea: 3 EUR");
    assert_eq!(parse("7".to_owned()).await.unwrap(), [7]);
    assert_eq!(total::tool().spec().description(), "Add up a bill.\n\nAmounts are in cents.");
    assert_eq!(parse::tool().name(), "parse");
}

#[tokio::test]
async fn the_context_reaches_a_tool_and_the_model_neither_sees_nor_sets_it() {
    assert!(!total::tool().spec().parameters().to_string().contains("context"));
    let runtime = runtime([]).tool(total::tool()).strict_arguments(false).build().unwrap();
    let arguments = json!({"label": "Tea", "cents": [1, 2], "tip": 4, "context": "USD"});

    let session = runtime.session(Context::new().with(Currency("JPY")).with(Currency("EUR"))).await;
    assert_eq!(session.ok("total", arguments.clone()).await, "Tea: 7 EUR");
    assert_eq!(runtime.session(Context::new()).await.error("total", arguments).await, "no currency");
}

#[tokio::test]
async fn a_string_goes_as_it_is_and_anything_else_as_json() {
    let odd = Tool::blocking("odd", "Odd keys.", |_, ()| Ok::<_, Infallible>(BTreeMap::from([((1, 2), 3)])));
    let session = open(runtime([billing()]).tool(parse::tool()).tool(odd)).await;
    assert_eq!(session.ok("pay", json!({"say": "\"a\"\n\\"})).await, "\"a\"\n\\");
    assert_eq!(session.ok("parse", json!({"type": "7"})).await, "[7]");
    assert_eq!(session.error("parse", json!({"type": "x"})).await, "invalid digit found in string");
    assert_has(&session.error("odd", json!({})).await, "not JSON");
}

#[tokio::test]
async fn a_mistake_gets_a_short_answer_that_says_what_to_correct() {
    let session = open_with(total::tool()).await;
    for (tool, arguments, hint) in [
        ("totl", json!({}), "the nearest: `total`"),
        (&"x".repeat(1 << 20), json!({}), "there is no tool"),
        ("total", json!(["Tea", [1]]), "must be a JSON object"),
        ("total", json!(null), "must be a JSON object"),
        ("total", json!({"cents": []}), "missing field `label`"),
        ("total", json!({"label": "Tea", "cents": [1, -2]}), "cents[1]: invalid value: integer `-2`"),
        ("total", json!({"label": "Tea", "cents": "9".repeat(1 << 20)}), "cents: invalid type"),
    ] {
        let answer = session.error(tool, arguments).await;
        assert_has(&answer, hint);
        assert!(answer.len() < 600);
    }
}

#[tokio::test]
async fn a_panic_is_an_answer_without_its_message() {
    let sync =
        Tool::blocking("sync", "Panics.", |_, ()| -> Result<(), String> { panic!("a private message") });
    let session = open(runtime([billing()]).tool(sync)).await;
    for (tool, arguments) in [("pay", json!({"panic": true})), ("sync", json!({}))] {
        let answer = session.error(tool, arguments).await;
        assert!(answer.contains("panicked") && !answer.contains("private"), "{answer}");
    }
    assert_eq!(session.ok("pay", json!({})).await, "pay");
}

#[tokio::test]
async fn runtimes_sessions_and_their_futures_cross_threads() {
    fn shareable<T: Clone + Send + Sync + 'static>() {}
    shareable::<(SkillRuntime, Session, Context, Tool)>();

    let runtime = runtime([billing()]).tool(probe("ping")).build().unwrap();
    let conversation = tokio::spawn(async move {
        let session = runtime.session(context()).await;
        session.start_run().await;
        session.activate("billing").await.unwrap();
        let session = runtime.resume(session.context().clone(), session.snapshot()).await.unwrap();
        session.call("ping", json!({})).await
    });
    assert_eq!(conversation.await.unwrap().unwrap().text(), "ping");
}

/// With the one blocking thread taken, a search can only end if it indexes on the executor.
#[test]
fn the_first_search_leaves_the_executor_to_other_calls() {
    let executor =
        tokio::runtime::Builder::new_current_thread().enable_time().max_blocking_threads(1).build().unwrap();
    executor.block_on(async {
        let session = open(runtime([billing()]).discovery(true)).await;
        let (release, released) = std::sync::mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || released.recv());
        let mut search = std::pin::pin!(session.ok("search_skills", json!({"query": "billing"})));
        tokio::select! {
            biased;
            found = &mut search => panic!("indexed in place: {found}"),
            _ = session.ok("pay", json!({})) => drop(release),
        }
        assert_has(&search.await, "About billing.");
    });
}
