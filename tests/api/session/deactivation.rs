//! Taking a skill out of use, and giving the model its instructions again.

use serde_json::json;
use skills_runtime::{Activation, SessionState};

use super::fixture::{Expect, assert_has, billing, context, hooked, moved, open, research, runtime};

#[tokio::test]
async fn a_deactivated_skill_leaves_the_prompt_until_it_is_used_again() {
    let session = open(hooked(runtime([billing()]))).await;
    session.ok("pay", json!({})).await;
    assert!(session.deactivate("billing") && !session.deactivate("billing") && !session.deactivate("none"));
    assert_eq!(session.system_prompt("Base."), "Base.");
    session.ok("pay", json!({})).await;
    assert_has(&session.system_prompt("Base."), "Rules of billing.");
    assert_eq!(session.ran(), ["+billing", "pay", "+billing", "pay"]);
}

#[tokio::test]
async fn eager_activation_does_not_bring_it_back() {
    let builder = || runtime([billing(), research()]).activation(Activation::Eager);
    let session = open(builder()).await;
    assert_eq!(json!(session.snapshot()).get("deactivated"), None);
    session.deactivate("billing");
    session.start_run().await;
    assert_eq!(moved(&session, builder()).await.active_skills(), ["research"]);

    let sample = json!({
        "version": 2, "active": [{"skill": "research", "in_prompt": true, "ticked": []}],
        "failures": {}, "aborted": null, "pending": [], "deactivated": ["billing"],
    });
    let state: SessionState = serde_json::from_value(sample).unwrap();
    assert_eq!(session.snapshot(), state);
    let session = builder().build().unwrap().resume(context(), state).await.unwrap();
    session.ok("pay", json!({})).await;
    assert_eq!(session.active_skills(), ["research", "billing"]);
}

#[tokio::test]
async fn only_instructions_that_were_in_the_history_must_be_given_again() {
    let session = open(runtime([billing().resource("a.md", ""), research()]).discovery(true)).await;
    session.ok("find", json!({})).await;
    assert_eq!(session.active_instructions(), "");
    let loaded = session.ok("load_skill", json!({"name": "billing"})).await;
    assert_eq!(session.active_instructions(), format!("### billing\n\n{loaded}"));
    session.deactivate("billing");
    assert_eq!(session.active_instructions(), "");
}

#[tokio::test]
async fn the_model_unloads_a_skill_and_its_tools_hide_again() {
    let builder = || runtime([billing()]).activation(Activation::OnLoad);
    assert!(!open(builder()).await.offered().contains(&"unload_skill".to_owned()));

    let session = open(builder().unloading(true)).await;
    let (offered, name) = (session.offered(), json!({"skill_name": "billing"}));
    assert_has(&session.error("unload_skill", name.clone()).await, "is not in use");
    session.ok("load_skill", name.clone()).await;
    session.ok("pay", json!({})).await;
    session.ok("unload_skill", name).await;
    assert_eq!(session.offered(), offered);
    assert_has(&session.error("pay", json!({})).await, "call `load_skill`");
}
