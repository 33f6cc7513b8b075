//! What a runtime does with no setting changed.

use serde_json::json;
use skills_runtime::{Activation, Context, Verdict};

use super::fixture::{Expect, assert_has, before, billing, open, probe, runtime};
use super::tracing::log_of;
use crate::support::{set_of, skill};

#[tokio::test]
async fn discovery_is_on_only_if_something_is_out_of_reach_without_it() {
    let eager = |skills| runtime([skills]).activation(Activation::Eager);
    for (builder, is_on) in [
        (runtime([billing()]), false),
        (runtime([billing(), skill("style").hidden(true)]), false),
        (eager(skill("style")), false),
        (runtime([billing(), skill("style")]).discovery(false), false),
        (runtime([billing(), skill("style")]), true),
        (runtime([skill("style").allowed_tool("Read")]), true),
        (runtime([billing().resource("policy.md", "")]), true),
        (eager(skill("style").resource("guide.md", "")), true),
    ] {
        let session = open(builder).await;
        assert_eq!(session.offered().contains(&"load_skill".to_owned()), is_on, "{:?}", session.skills());
        assert_eq!(session.system_prompt("").contains("load_skill"), is_on);
    }
}

#[tokio::test]
async fn discovery_and_checklists_follow_a_replaced_set() {
    let runtime = runtime([billing()]).build().unwrap();
    runtime.replace_skills(&set_of([skill("style").checklist_item("1", "Proofread")])).unwrap();
    let session = runtime.session(Context::new()).await;
    assert_has(&session.ok("load_skill", json!({"name": "style"})).await, "Proofread");
    session.ok("update_check_list", json!({"name": "style", "id": "1"})).await;
}

#[tokio::test]
async fn a_result_is_cut_at_25_000_tokens_and_instructions_never() {
    let long = "word ".repeat(40_000) + "end";
    let skills = [billing(), skill("essay").instructions(&long)];
    let session = open(runtime(skills).tool(probe("dump").max_result_tokens(60_000))).await;
    assert_has(&session.ok("pay", json!({"say": long})).await, "[truncated: 100000 of 200003 bytes shown]");
    assert_eq!(session.ok("dump", json!({"say": long})).await, long);
    let mut whole = String::new();
    while whole.len() < long.len() {
        let page = session.ok("load_skill", json!({"name": "essay", "offset": whole.len()})).await;
        whole += page.split("\n[Bytes ").next().unwrap();
    }
    assert_eq!(whole, long);
}

#[tokio::test]
async fn an_entry_with_a_pattern_offers_nothing() {
    let with = |entry| runtime([skill("petty-cash").allowed_tool(entry)]).skill_tool(probe("pay"));
    let session = open(with("pay(small:*)")).await;
    session.ok("load_skill", json!({"name": "petty-cash"})).await;
    assert_has(&session.error("pay", json!({})).await, "there is no tool");
    assert_has(&log_of(async || drop(with("pay(small:*)").build())).await, "pay(small:*)");
    assert_eq!(open(with("pay(*)")).await.ok("pay", json!({})).await, "pay");
}

#[tokio::test]
async fn an_entry_with_a_pattern_still_guards_a_tool_that_another_skill_offers() {
    let strict =
        skill("petty-cash").allowed_tool("pay(small:*)").guardrail(before("no", Verdict::reject("no")));
    assert_eq!(open(runtime([billing(), strict])).await.error("pay", json!({})).await, "no");
}
