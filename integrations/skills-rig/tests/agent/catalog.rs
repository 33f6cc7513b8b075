//! The catalogue beside the user's message.

use futures_util::StreamExt;
use rig_core::message::{Message, UserContent};
use rig_core::test_utils::{MockCompletionModel, MockStreamEvent, MockTurn};
use skills_rig::{BuildWithSkills, SkillAgent};
use skills_runtime::{SkillRuntime, SkillSet};

use crate::support::*;

async fn with_catalog(agent: &SkillAgent, request: &str) -> Message {
    let catalog = agent.session().catalog_for(request, 100).await;
    Message::User { content: vec![UserContent::text(request), UserContent::text(catalog.text())] }
}

#[tokio::test]
async fn only_the_latest_message_has_one_and_the_history_has_none() {
    let turns = [calls([refund_of(7)]), MockTurn::text("Done."), MockTurn::text("Hi.")];
    let (agent, model) = scripted(shop().discovery(true), turns).await;
    let (mut agent, mut history) = (agent.with_request_catalog(100), Vec::new());
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    answer(agent.resolve(&pending, true, &mut history).await);
    answer(agent.chat("Hello.", &mut history).await);

    let sent: Vec<_> = model.requests().into_iter().map(|request| request.chat_history).collect();
    assert_eq!(sent[0][1..], [with_catalog(&agent, "Refund 7.").await]);
    assert_eq!((&sent[1][1], &sent[1][2..]), (&sent[0][1], &history[1..3]));
    assert_eq!((&sent[2][1..5], &sent[2][5]), (&history[..4], &with_catalog(&agent, "Hello.").await));
    assert!(!format!("{history:?}").contains("available_skills"));
}

#[tokio::test]
async fn a_stream_has_one_too() {
    let events = [MockStreamEvent::text("Hi."), MockStreamEvent::final_response_with_default_usage()];
    let model = MockCompletionModel::from_stream_turns([events]);
    let agent = builder(&model).build_with_skills(session(shop().discovery(true)).await);
    let mut agent = agent.with_request_catalog(100);
    agent.stream_chat("Hello.", &mut Vec::new()).count().await;
    assert_eq!(model.requests()[0].chat_history[1], with_catalog(&agent, "Hello.").await);
}

#[tokio::test]
async fn there_is_none_by_default_or_without_skills() {
    let (off, unasked) = scripted(shop().discovery(true), [MockTurn::text("Hi.")]).await;
    let (on, empty) = scripted(SkillRuntime::builder(&SkillSet::default()), [MockTurn::text("Hi.")]).await;
    for (mut agent, model) in [(off, unasked), (on.with_request_catalog(100), empty)] {
        answer(agent.chat("Hello.", &mut Vec::new()).await);
        assert_eq!(model.requests()[0].chat_history[1], Message::user("Hello."));
    }
}
