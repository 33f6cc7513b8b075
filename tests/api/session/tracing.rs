//! The span around each call.

use std::io::{Read, Seek};
use std::sync::Arc;

use serde_json::json;
use skills_runtime::Session;
use tokio::time::timeout;
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Level};
use tracing_subscriber::fmt::format::FmtSpan;

use super::fixture::{Expect, assert_has, context, obedient, open, probe, runtime, seconds};
use super::shared_names::find;
use crate::support::skill;

/// All that is logged, at any level, while `act` uses a session.
async fn logged(act: impl AsyncFnOnce(&Session)) -> String {
    let pay = probe("pay").timeout(seconds(5)).guardrail(obedient());
    log_of(async || act(&open(runtime([skill("billing").tool(pay)])).await).await).await
}

/// All that is logged, at any level, during `act`.
pub(crate) async fn log_of(act: impl AsyncFnOnce()) -> String {
    // With only one subscriber alive, `tracing` lets another test's thread disable a span for every thread.
    let _second = Dispatch::new(NoSubscriber::new());
    let mut file = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt().with_max_level(Level::TRACE).with_span_events(FmtSpan::CLOSE);
    let subscriber = subscriber.with_ansi(false).without_time().with_writer(Arc::clone(&file));
    let _guard = tracing::subscriber::set_default(subscriber.finish());

    act().await;
    let mut log = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut log)).unwrap();
    log
}

#[tokio::test(start_paused = true)]
async fn a_span_has_skill_tool_outcome_and_duration_but_no_arguments_or_results() {
    for (arguments, ending) in [
        (json!({"wait": 2, "say": "private"}), r#""ok" duration=2s"#),
        (json!({"wait": 9, "say": "private"}), r#""timeout" duration=5s"#),
        (json!({"delay": 9, "say": "private"}), r#""dropped" duration=8s"#),
        (json!({"fail": "private"}), r#""error""#),
        (json!({"panic": true}), r#""panic""#),
        (json!({"wait": "private"}), r#""malformed""#),
        (json!({"reject": "private"}), r#""rejected""#),
        (json!({"ask": "private"}), r#""approval""#),
        (json!({"abort": "private"}), r#""aborted""#),
    ] {
        let log =
            logged(async |session| drop(timeout(seconds(8), session.call("pay", arguments)).await)).await;
        assert_has(&log, &format!(r#"tool_call{{tool="pay" skill="billing" outcome={ending}"#));
        assert!(log.lines().count() == 1 && !log.contains("private"), "{log}");
    }
}

#[tokio::test]
async fn a_name_that_the_model_made_up_is_not_logged() {
    let log = logged(async |session| drop(session.error("private", json!({})).await)).await;
    assert!(log.contains(r#"outcome="refused""#) && !log.contains("private"), "{log}");
}

#[tokio::test]
async fn a_call_that_ends_early_still_names_its_tool() {
    let log = logged(async |session| {
        session.error("pay", json!("not an object")).await;
        let pending = session.held("pay", json!({"ask": "sure?"})).await;
        session.resolve(pending, false).await.unwrap();
        for _ in 0..2 {
            session.call("pay", json!({"abort": "fraud"})).await.unwrap_err();
        }
    });
    let log = log.await;
    assert_eq!(log.lines().filter(|line| line.contains(r#"tool="pay""#)).count(), 5, "{log}");
}

#[tokio::test]
async fn building_warns_of_different_functions_with_one_name() {
    let built = async |first, second| {
        let runtime = runtime([skill("a").tool(first), skill("b").tool(second)]);
        logged(async |_| drop(runtime.build())).await
    };
    assert_has(&built(find("a"), find("b")).await, r#"the first runs tool="find""#);
    let shared = find("a");
    assert_eq!(built(shared.clone(), shared.timeout(seconds(1))).await, "");
    assert_eq!(built(now::tool(), now::tool()).await, "");
}

#[tokio::test]
async fn a_runtime_warns_once_of_a_cut_catalogue() {
    let prompts = async |tokens| {
        let skills = (0..9).map(|index| skill(&format!("s{index}")));
        let runtime = runtime(skills).discovery(true).catalog_budget(tokens).build().unwrap();
        logged(async |_| {
            for _ in 0..2 {
                let session = runtime.session(context()).await;
                assert_eq!(session.system_prompt(""), session.system_prompt(""));
            }
        })
        .await
    };
    let log = prompts(50).await;
    assert_has(&log, "shortened=0 omitted=7 budget=50");
    assert!(log.lines().count() == 1 && log.contains("WARN"), "{log}");
    assert_eq!(prompts(500).await, "");
}

/// The time.
#[skills_runtime::tool]
fn now(clock: &str) -> Result<u8, std::num::ParseIntError> {
    clock.parse()
}
