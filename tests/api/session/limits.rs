//! Timeouts, the cap on results and the failure budget, on Tokio's paused clock.

use std::future::pending;
use std::sync::{Arc, Barrier};

use serde_json::json;
use skills_runtime::{SkillGovernance, Tool, tool};
use tokio::time::{Instant, advance, sleep, timeout};

use super::fixture::{
    Expect, assert_has, billing, context, obedient, open, open_with, probe, runtime, seconds,
};
use crate::support::skill;

const fn limits(timeout: u64, tokens: u32, retries: u32) -> SkillGovernance {
    SkillGovernance::new()
        .with_timeout(seconds(timeout))
        .with_max_result_tokens(tokens)
        .with_max_retries(retries)
}

/// Fails at length, after a wait.
#[tool(timeout = "7s", max_result_tokens = 70, max_retries = 3)]
async fn pay(wait: u64, fail: String) -> Result<(), String> {
    sleep(seconds(wait)).await;
    Err(fail)
}

/// The limits that hold on `pay`, found by running into each.
async fn measured(runtime: skills_runtime::SkillRuntimeBuilder) -> SkillGovernance {
    let session = open(runtime).await;
    let started = Instant::now();
    session.error("pay", json!({"wait": 3600, "fail": ""})).await;
    let (timeout, mut tokens, mut retries) = (started.elapsed().as_secs(), 0, 0);
    while retries < 10 && session.offered() == ["pay"] {
        let answer = session.error("pay", json!({"wait": 0, "fail": "#".repeat(4000)})).await;
        (tokens, retries) = (answer.matches('#').count() / 4, retries + 1);
    }
    limits(timeout, tokens.try_into().unwrap(), retries)
}

#[tokio::test(start_paused = true)]
async fn a_tools_own_limit_beats_the_strictest_of_its_skills() {
    let skills = |tool: Tool| {
        let disabled = skill("b").allowed_tool("pay").governance(limits(9, 50, 5)).enabled(|_| false);
        runtime([skill("a").tool(tool).governance(limits(5, 90, 1)), disabled])
    };
    assert_eq!(measured(skills(probe("pay"))).await, limits(5, 50, 1));
    assert_eq!(measured(skills(probe("pay").timeout(seconds(60)))).await, limits(60, 50, 1));
    assert_eq!(measured(skills(pay::tool())).await, limits(7, 70, 3));
}

#[tokio::test(start_paused = true)]
async fn a_timeout_stops_an_async_tool_and_says_that_the_outcome_is_unknown() {
    let session = open_with(probe("pay").timeout(seconds(5))).await;
    assert_has(&session.error("pay", json!({"wait": 6})).await, "timed out after 5s; its outcome is unknown");
    sleep(seconds(60)).await;
    assert!(session.ran().is_empty());
    assert_eq!(session.ok("pay", json!({"wait": 4})).await, "pay");
}

#[tokio::test(start_paused = true)]
async fn a_small_cap_does_not_cut_the_warning_of_a_timeout() {
    let session = open_with(probe("pay").timeout(seconds(5)).max_result_tokens(8)).await;
    assert_has(&session.error("pay", json!({"wait": 6})).await, "its outcome is unknown");
}

#[tokio::test(start_paused = true)]
async fn a_sync_tool_times_out_and_its_thread_runs_on() {
    let barrier = Arc::new(Barrier::new(2));
    let inside = Arc::clone(&barrier);
    let tool = Tool::blocking("stuck", "Waits.", move |_, ()| Ok::<_, String>(inside.wait().is_leader()));
    let session = open_with(tool.timeout(seconds(5))).await;
    // The paused clock does not move by itself while a blocking thread runs.
    let (answer, ()) = tokio::join!(session.error("stuck", json!({})), advance(seconds(6)));
    barrier.wait();
    assert_has(&answer, "timed out");
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_panics_as_its_timeout_stops_it_is_an_answer_too() {
    struct Uncommitted;
    impl Drop for Uncommitted {
        fn drop(&mut self) {
            panic!("never committed");
        }
    }
    let tool = Tool::new("pay", "Hangs.", |_, ()| async {
        let _transaction = Uncommitted;
        pending::<Result<(), String>>().await
    });
    let session = open_with(tool.timeout(seconds(5))).await;
    assert_has(&session.error("pay", json!({})).await, "its outcome is unknown");
}

#[tokio::test]
async fn the_cap_keeps_the_start_to_a_character_boundary() {
    let session = open_with(probe("pay").max_result_tokens(2)).await;
    for (result, shown) in [
        ("12345678", "12345678"),
        ("123456789", "12345678\n[truncated: 8 of 9 bytes shown]"),
        (&"日".repeat(1 << 20), "日日\n[truncated: 6 of 3145728 bytes shown]"),
    ] {
        assert_eq!(session.ok("pay", json!({"say": result})).await, shown);
    }
}

#[tokio::test]
async fn the_cap_counts_with_the_programs_counter() {
    let runtime = runtime([]).tool(probe("pay").max_result_tokens(2));
    let session = open(runtime.token_counter(|text| text.split_whitespace().count())).await;
    assert_has(
        &session.ok("pay", json!({"say": "seventeen eighteen nineteen"})).await,
        "seventeen eighteen \n[",
    );
}

#[tokio::test(start_paused = true)]
async fn errors_timeouts_and_panics_withdraw_one_tool_until_the_next_run() {
    for failure in [json!({"fail": "no"}), json!({"wait": 9}), json!({"panic": true})] {
        let session = open(runtime([billing().tool(probe("find")).governance(limits(5, 99, 1))])).await;
        session.error("pay", failure.clone()).await;
        session.ok("pay", json!({})).await;
        session.error("pay", failure).await;
        assert_eq!(session.offered(), ["find"]);
        assert_has(&session.error("pay", json!({})).await, "withdrawn");
        assert!(session.ran().len() <= 3, "nothing is retried, and a withdrawn tool does not run");

        session.start_run().await;
        assert_eq!(session.ok("pay", json!({})).await, "pay");
    }
}

#[tokio::test(start_paused = true)]
async fn mistakes_rejections_and_dropped_calls_are_not_failures() {
    let session = open_with(probe("pay").max_retries(0).guardrail(obedient())).await;
    for arguments in [json!("text"), json!({"wait": "long"}), json!({"reject": "no"})] {
        session.error("pay", arguments).await;
    }
    for arguments in [json!({"wait": 5}), json!({"delay": 5})] {
        timeout(seconds(1), session.call("pay", arguments)).await.unwrap_err();
    }
    assert_eq!(session.ok("pay", json!({"wait": 60})).await, "pay");
    assert_eq!(session.ran(), ["pay"]);
}

#[tokio::test(start_paused = true)]
async fn a_spent_budget_lets_running_calls_finish_and_stops_those_not_started() {
    let session = open_with(probe("pay").max_retries(0).guardrail(obedient())).await;
    let (running, waiting, _) = tokio::join!(
        session.ok("pay", json!({"wait": 5})),
        session.error("pay", json!({"delay": 5})),
        session.error("pay", json!({"wait": 1, "fail": "no"})),
    );
    assert_eq!(running, "pay");
    assert_has(&waiting, "withdrawn");
}

#[tokio::test(start_paused = true)]
async fn a_budget_belongs_to_one_run_of_one_session() {
    let runtime = runtime([]).tool(probe("pay").max_retries(0)).build().unwrap();
    let session = runtime.session(context()).await;
    tokio::join!(session.error("pay", json!({"wait": 5, "fail": "late"})), session.start_run());
    assert_eq!(session.error("pay", json!({"fail": "no"})).await, "no");
    assert!(session.offered().is_empty());
    assert_eq!(runtime.session(context()).await.offered(), ["pay"]);
}
