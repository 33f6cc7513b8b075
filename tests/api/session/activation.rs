//! When a skill's instructions and tools reach the model.

use serde_json::json;
use skills_runtime::{Activation, Session, SessionError, SkillDiscoveryToolset};

use super::fixture::{Expect, assert_has, billing, context, hooked, open, probe, research, runtime};
use crate::support::set_of;

const MODES: [Activation; 3] = [Activation::Lazy, Activation::Eager, Activation::OnLoad];
const BILLING: &str = "Base.\n\n## Available Skills\n\n### billing\n\nRules of billing.";

async fn in_mode(mode: Activation) -> Session {
    open(hooked(runtime([billing(), research()])).activation(mode)).await
}

#[tokio::test]
async fn lazy_adds_instructions_after_the_first_call_and_only_at_the_end() {
    let session = open(hooked(runtime([billing(), research()]))).await;
    assert_eq!(session.offered(), ["pay", "find"]);
    assert_eq!(session.system_prompt("Base."), "Base.");

    session.ok("find", json!({})).await;
    let first = session.system_prompt("Base.");
    assert_eq!(first, BILLING.replace("billing", "research"));
    session.ok("pay", json!({})).await;
    session.start_run().await;
    session.ok("find", json!({})).await;
    assert_eq!(session.system_prompt("Base."), format!("{first}\n\n### billing\n\nRules of billing."));
    assert_eq!(session.ran(), ["+research", "find", "+billing", "pay", "find"]);
    assert_eq!(session.active_skills(), ["research", "billing"]);
}

#[tokio::test]
async fn a_tool_goes_with_each_active_skill_that_offers_it_once() {
    let session = open(runtime([billing(), research().allowed_tool("pay").allowed_tool("pay(*)")])).await;
    assert!(session.active_skills_offering("pay").is_empty());
    session.activate("research").await.unwrap();
    assert_eq!(session.active_skills_offering("pay"), ["research"]);

    session.ok("pay", json!({})).await;
    assert_eq!(session.active_skills_offering("pay"), ["billing", "research"]);
    assert_eq!(session.active_skills_offering("find"), ["research"]);
    assert!(session.active_skills_offering("nothing").is_empty());
}

#[tokio::test]
async fn eager_has_everything_from_the_start() {
    let session = in_mode(Activation::Eager).await;
    assert_eq!(session.system_prompt("Base."), format!("{BILLING}\n\n### research\n\nRules of research."));
    assert_eq!(session.ran(), ["+billing", "+research"]);
    assert_eq!(session.offered(), ["pay", "find"]);
}

#[tokio::test]
async fn on_load_hides_and_refuses_tools_until_the_skill_is_loaded() {
    let session = in_mode(Activation::OnLoad).await;
    let (prompt, mut tools) = (session.system_prompt("Base."), session.offered());
    assert!(tools.iter().all(|tool| tool.contains("skill")), "{tools:?}");
    assert_has(&session.error("pay", json!({})).await, "call `load_skill` with the name `billing`");

    session.ok("load_skill", json!({"name": "billing"})).await;
    session.ok("pay", json!({})).await;
    session.error("find", json!({})).await;
    tools.push("pay".to_owned());
    assert_eq!((session.system_prompt("Base."), session.offered()), (prompt, tools));
    assert_eq!(session.ran(), ["+billing", "pay"]);
}

#[tokio::test]
async fn on_load_offers_the_agents_own_tool_without_activating_a_skill_that_lists_it() {
    let runtime = runtime([billing().allowed_tool("ping")]).tool(probe("ping"));
    let session = open(runtime.activation(Activation::OnLoad)).await;
    session.ok("ping", json!({})).await;
    assert!(session.active_skills().is_empty());
}

#[tokio::test]
async fn loading_and_activating_give_the_instructions_and_leave_the_prompt_alone() {
    for mode in MODES {
        let session = open(hooked(runtime([billing(), research()])).activation(mode).discovery(true)).await;
        let prompt = session.system_prompt("Base.");
        for _ in 0..2 {
            assert_has(&session.ok("load_skill", json!({"name": "billing"})).await, "Rules of billing.");
            assert_has(&session.activate("research").await.unwrap(), "Rules of research.");
        }
        assert_eq!(session.ran(), ["+billing", "+research"], "{mode:?}");
        tokio::join!(session.ok("pay", json!({})), session.ok("find", json!({})));
        assert_eq!(session.system_prompt("Base."), prompt, "{mode:?}");
    }
}

#[tokio::test]
async fn discovery_is_that_of_the_toolset() {
    let toolset = SkillDiscoveryToolset::new(&set_of([billing()]));
    let session = open(runtime([billing()]).discovery(true)).await;
    assert_eq!(session.system_prompt("Base."), toolset.prompt("Base."));
    assert!(session.tools().starts_with(&toolset.tools()));
    assert_has(&session.error("billing", json!({})).await, "is a skill, not a tool");

    let cramped = open(runtime([billing()]).discovery(true).catalog_budget(0)).await;
    assert_eq!(cramped.catalog().omitted().len(), 1);
    let empty = open(runtime([]).discovery(true).checklist(true)).await;
    assert_eq!((empty.system_prompt("Base.").as_str(), empty.tools().len()), ("Base.", 0));
}

#[tokio::test]
async fn only_the_program_activates_a_hidden_skill() {
    for mode in MODES {
        let session =
            open(runtime([billing().hidden(true), research()]).activation(mode).discovery(true)).await;
        assert!(!session.system_prompt("").contains("billing"));
        session.error("load_skill", json!({"name": "billing"})).await;
        assert_has(&session.error("pay", json!({})).await, "there is no tool");
        session.activate("billing").await.unwrap();
        session.ok("pay", json!({})).await;
    }
}

#[tokio::test]
async fn activating_an_unknown_skill_names_the_nearest() {
    let error = in_mode(Activation::Lazy).await.activate("biling").await.unwrap_err();
    assert!(matches!(error, SessionError::UnknownSkill(_)));
    assert_has(&error.to_string(), "`billing`");
}

#[tokio::test]
async fn hooks_fire_in_each_session_even_if_one_panics() {
    let runtime = hooked(runtime([billing()]).on_skill_activated(|_, _| panic!("broken"))).build().unwrap();
    for _ in 0..2 {
        let session = runtime.session(context()).await;
        session.ok("pay", json!({})).await;
        assert_eq!(session.ran(), ["+billing", "pay"]);
    }
}

#[tokio::test]
async fn a_skill_whose_instructions_a_guardrail_withholds_is_not_loaded() {
    let withhold = super::fixture::after("withhold", skills_runtime::Verdict::reject("withheld"));
    let session = open(runtime([billing()]).activation(Activation::OnLoad).guardrail_for_all(withhold)).await;
    assert_eq!(session.error("load_skill", json!({"name": "billing"})).await, "withheld");
    assert_has(&session.error("pay", json!({})).await, "call `load_skill`");
}
