//! What the model is shown, from one call to the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::StreamExt;
use rig_agent::AgentBuilder;
use rig_agent::completion::PromptError;
use rig_agent::tool::{DynamicTool, ToolOutput};
use rig_core::completion::Usage;
use rig_core::message::ToolName;
use rig_core::test_utils::{MockCompletionModel, MockStreamEvent, MockTurn};
use serde_json::json;
use skills_rig::BuildWithSkills;
use skills_runtime::{Activation, Guardrail, Skill, SkillRuntime, SkillSet, Verdict};

use crate::support::*;

fn own_tool(name: &str) -> DynamicTool {
    DynamicTool::new(ToolName::new(name).unwrap(), "The agent's own", json!({"type": "object"}), |_| {
        Box::pin(async { Ok(ToolOutput::text("own")) })
    })
}

#[tokio::test]
async fn instructions_join_the_prompt_within_the_turn() {
    let (mut agent, model) = scripted(shop(), [calls([bare("balance")]), MockTurn::text("Twelve.")]).await;
    let mut history = Vec::new();
    assert_eq!(answer(agent.chat("How much?", &mut history).await), "Twelve.");

    let requests = model.requests();
    assert_eq!(system(&requests[0]), Some("Be brief."));
    assert_eq!(system(&requests[1]).unwrap(), agent.session().system_prompt("Be brief."));
    assert!(system(&requests[1]).unwrap().contains(POLICY));
    assert_eq!(requests[0].tools, requests[1].tools);
    assert_eq!((history.len(), results(&history)), (4, vec!["12 euros".to_owned()]));
}

#[tokio::test]
async fn there_is_no_system_message_until_there_is_something_to_say() {
    let model = MockCompletionModel::from_turns([calls([bare("balance")]), MockTurn::text("Twelve.")]);
    let mut agent =
        AgentBuilder::new(model.clone()).default_max_turns(2).build_with_skills(session(shop()).await);
    answer(agent.chat("How much?", &mut Vec::new()).await);
    assert_eq!(system(&model.requests()[0]), None);
    assert!(system(&model.requests()[1]).unwrap().contains(POLICY));
}

#[tokio::test]
async fn loading_a_skill_reveals_its_tools() {
    let load = calls([("load_skill", json!({"name": "billing"}))]);
    let turns = [calls([bare("balance")]), load, calls([bare("balance")]), MockTurn::text("Twelve.")];
    let (mut agent, model) = scripted(shop().activation(Activation::OnLoad), turns).await;
    let mut history = Vec::new();
    answer(agent.chat("How much?", &mut history).await);

    let offered: Vec<bool> = model.requests().iter().map(|request| offers(request, "balance")).collect();
    assert_eq!(offered, [false, false, true, true]);
    let results = results(&history);
    assert!(results[0].starts_with("error: call `load_skill` with the name `billing`"), "{results:?}");
    assert_eq!(results[2], "12 euros");
}

#[tokio::test]
async fn a_withdrawn_tool_returns_with_the_next_user_turn() {
    let turns =
        [calls([bare("flaky")]), calls([bare("flaky")]), MockTurn::text("No."), MockTurn::text("Hi.")];
    let (mut agent, model) = scripted(shop(), turns).await;
    let mut history = Vec::new();
    answer(agent.chat("Try.", &mut history).await);
    answer(agent.chat("Hello.", &mut history).await);

    let offered: Vec<bool> = model.requests().iter().map(|request| offers(request, "flaky")).collect();
    assert_eq!(offered, [true, false, false, true]);
    assert_eq!(results(&history)[0], "error: the bank is down");
    assert!(results(&history)[1].contains("withdrawn"));
}

#[tokio::test]
async fn predicates_are_asked_on_each_user_turn() {
    let is_on = Arc::new(AtomicBool::new(true));
    let flag = Arc::clone(&is_on);
    let runtime = shop().enabled("billing", move |_| flag.load(Ordering::Relaxed));
    let turns = [calls([bare("balance")]), MockTurn::text("Twelve."), MockTurn::text("I cannot.")];
    let (mut agent, model) = scripted(runtime, turns).await;
    let mut history = Vec::new();
    answer(agent.chat("How much?", &mut history).await);
    is_on.store(false, Ordering::Relaxed);
    answer(agent.chat("And now?", &mut history).await);

    let last = model.requests().pop().unwrap();
    assert_eq!((system(&last), last.tools.len()), (Some("Be brief."), 0));
}

#[tokio::test]
async fn the_agent_keeps_its_own_tools() {
    let model =
        MockCompletionModel::from_turns([calls([bare("clock"), bare("balance")]), MockTurn::text("Ok.")]);
    let mut agent = builder(&model).dynamic_tool(own_tool("clock")).build_with_skills(session(shop()).await);
    let mut history = Vec::new();
    answer(agent.chat("Both.", &mut history).await);
    assert_eq!(results(&history), ["own", "12 euros"]);
}

#[tokio::test]
async fn a_name_on_both_sides_is_an_error() {
    let model = MockCompletionModel::text("Unreached.");
    let mut agent = builder(&model).dynamic_tool(own_tool("refund")).build_with_skills(session(shop()).await);
    let error = agent.chat("Hello.", &mut Vec::new()).await.unwrap_err();
    assert!(error.to_string().contains("both have a tool `refund`"), "{error}");
    assert_eq!(model.request_count(), 0);
}

#[tokio::test]
async fn a_tool_of_rigs_own_cannot_pass_the_guardrails_of_a_skill_that_lists_it() {
    let closed = Guardrail::input("closed", |_| async { Verdict::reject("closed") });
    let wires = Skill::builder("wires", "Transfers").allowed_tool("wire").guardrail(closed).build().unwrap();
    let session = session(SkillRuntime::builder(&SkillSet::new([wires]).unwrap())).await;
    let model = MockCompletionModel::from_turns([calls([bare("wire")]), MockTurn::text("Sent.")]);
    let mut agent = builder(&model).dynamic_tool(own_tool("wire")).build_with_skills(session);
    let error = agent.chat("Wire it.", &mut Vec::new()).await.unwrap_err();
    assert!(error.to_string().contains("the skill `wires` has guardrails for `wire`"), "{error}");
    assert_eq!(model.request_count(), 0);
}

#[tokio::test]
async fn a_turn_has_25_model_calls_unless_the_program_sets_a_limit() {
    for (limit, expected) in [(None, 25), (Some(3), 3)] {
        let model = MockCompletionModel::from_turns((0..30).map(|_| calls([bare("balance")])));
        let builder = limit.into_iter().fold(builder(&model), rig_agent::AgentBuilder::default_max_turns);
        builder.build_with_skills(session(shop()).await).chat("Loop.", &mut Vec::new()).await.unwrap_err();
        assert_eq!(model.request_count(), expected);
    }
}

#[tokio::test]
async fn a_stream_is_governed_and_keeps_the_preamble_of_its_run() {
    let turn = |tool, arguments| {
        [MockStreamEvent::tool_call(tool, tool, arguments), MockStreamEvent::final_response(Usage::default())]
    };
    let model =
        MockCompletionModel::from_stream_turns([turn("balance", json!({})), turn("refund", refund_of(7).1)]);
    let agent = builder(&model).build_with_skills(session(shop()).await);
    let mut items: Vec<_> = agent.prompt("Refund 7.").preamble("Be kind.").stream().collect().await;
    let Some(Err(PromptError::Cancelled { mut chat_history, .. })) = items.pop() else { panic!("{items:?}") };
    assert_eq!(system(&model.requests()[1]).unwrap(), agent.session().system_prompt("Be kind."));

    let mut agent = builder(&MockCompletionModel::text("Done.")).build_with_skills(agent.session().clone());
    let pending = agent.session().pending().remove(0);
    answer(agent.resolve(&pending, true, &mut chat_history).await);
    assert_eq!(results(&chat_history), ["12 euros", "refunded 7"]);
}
