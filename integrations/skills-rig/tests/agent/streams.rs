//! `stream_chat` and `stream_resolve`, beside the methods whose twins they are.

use futures_util::StreamExt;
use rig_agent::agent::MultiTurnStreamItem;
use rig_core::message::Message;
use rig_core::streaming::{Item, StreamEvent};
use rig_core::test_utils::{MockCompletionModel, MockStreamEvent, MockTurn};
use serde_json::Value;
use skills_rig::{BuildWithSkills, Error, Event, Reply, SkillAgent, TurnStream};
use skills_runtime::Interrupt;

use self::Step::{Call, Fail, Say};
use crate::support::*;

/// What the model does when it is called.
enum Step {
    Call(Vec<(&'static str, Value)>),
    Say(&'static str),
    Fail,
}

impl Step {
    fn whole(&self) -> MockTurn {
        match self {
            Call(batch) => calls(batch.clone()),
            Say(text) => MockTurn::text(*text),
            Fail => MockTurn::error("overloaded"),
        }
    }

    fn streamed(&self) -> Vec<MockStreamEvent> {
        let call = |(tool, arguments)| MockStreamEvent::tool_call(call_id(tool), tool, arguments);
        let events: Vec<MockStreamEvent> = match self {
            Call(batch) => batch.iter().cloned().map(call).collect(),
            Say(text) => text.split_inclusive(' ').map(MockStreamEvent::text).collect(),
            Fail => {
                return vec![MockStreamEvent::text("I was about to"), MockStreamEvent::error("overloaded")];
            }
        };
        [events, vec![MockStreamEvent::final_response_with_default_usage()]].concat()
    }
}

async fn streaming(steps: &[Step]) -> SkillAgent {
    let model = MockCompletionModel::from_stream_turns(steps.iter().map(Step::streamed));
    builder(&model).build_with_skills(session(shop()).await)
}

/// The items of a stream, and its end, which must come last and only once.
async fn drain(stream: TurnStream<'_>) -> (Vec<MultiTurnStreamItem>, Result<Reply, Error>) {
    let mut events: Vec<_> = stream.collect().await;
    let end = events.pop().unwrap().map(|event| match event {
        Event::Reply(reply) => reply,
        Event::Item(item) => panic!("the stream ended with {item:?}"),
    });
    let item = |event| if let Ok(Event::Item(item)) = event { item } else { panic!("too early: {event:?}") };
    (events.into_iter().map(item).collect(), end)
}

/// Speaks twice, approves every call in between or after, and tells how each turn ended and what it left.
async fn converse(mut agent: SkillAgent, is_streamed: bool, approves_at_once: bool) -> Vec<String> {
    let (mut history, mut log) = (Vec::new(), Vec::new());
    let mut note = |reply: Result<Reply, Error>, history: &[Message]| {
        let end = match reply {
            Ok(Reply::Answer(answer)) => answer.output(),
            Ok(Reply::Interrupted(Interrupt::Approval(pending))) => format!("asks about {}", pending.tool()),
            Ok(Reply::Interrupted(interrupt)) => interrupt.to_string(),
            Err(error) => format!("overloaded: {}", error.to_string().contains("overloaded")),
        };
        // A placeholder ends in a random id.
        let results: Vec<String> =
            results(history).iter().map(|text| text.chars().take(40).collect()).collect();
        log.push(format!("{end}; {} messages; {results:?}", history.len()));
    };
    for approves in [approves_at_once, true] {
        let reply = if is_streamed {
            drain(agent.stream_chat("Go.", &mut history)).await.1
        } else {
            agent.chat("Go.", &mut history).await
        };
        note(reply, &history);
        for pending in agent.session().pending().into_iter().filter(|_| approves) {
            let reply = if is_streamed {
                drain(agent.stream_resolve(&pending, true, &mut history)).await.1
            } else {
                agent.resolve(&pending, true, &mut history).await
            };
            note(reply, &history);
        }
    }
    log.push(format!("refunded {:?}", Ledger::of(&agent)));
    log
}

#[tokio::test]
async fn a_stream_ends_as_its_twin_does_and_leaves_the_same_history() {
    for (batch, then) in [
        (vec![bare("balance")], Say("Twelve euros.")),
        (vec![bare("balance")], Fail),
        (vec![bare("balanse")], Say("Sorry.")),
        (vec![bare("balance"), refund_of(7), bare("flaky")], Say("Done.")),
        (vec![refund_of(1), refund_of(2)], Say("Both.")),
        (vec![refund_of(7)], Fail),
        (vec![refund_of(7), refund_of(666), bare("balance")], Say("Hello.")),
    ] {
        let steps = [Call(batch), then, Say("And then.")];
        for approves_at_once in [true, false] {
            let (whole, _) = scripted(shop(), steps.iter().map(Step::whole)).await;
            // Spawned, as a web service would, which needs the streams to be `Send`.
            let streamed = tokio::spawn(converse(streaming(&steps).await, true, approves_at_once));
            assert_eq!(streamed.await.unwrap(), converse(whole, false, approves_at_once).await);
        }
    }
}

#[tokio::test]
async fn resolving_streams_the_real_result_and_then_the_text() {
    let (mut agent, mut history) =
        (streaming(&[Call(vec![refund_of(7)]), Say("It is done.")]).await, Vec::new());
    let pending = approval(drain(agent.stream_chat("Refund 7.", &mut history)).await.1);
    let (items, reply) = drain(agent.stream_resolve(&pending, true, &mut history)).await;

    let MultiTurnStreamItem::ToolResult { tool_result } = &items[0] else { panic!("{items:?}") };
    assert_eq!(tool_result.content[0].as_text(), Some("refunded 7"));
    let Message::Assistant(turn) = &history[1] else { panic!("{history:?}") };
    assert_eq!(tool_result.call, turn.tool_calls().next().unwrap().id);
    let text = |item| match item {
        MultiTurnStreamItem::StreamAssistantItem(Item::Event(StreamEvent::Text { text, .. })) => Some(text),
        _ => None,
    };
    assert_eq!(items.into_iter().filter_map(text).collect::<Vec<_>>(), ["It ", "is ", "done."]);
    assert_eq!(answer(reply), "It is done.");

    let (items, again) = drain(agent.stream_resolve(&pending, true, &mut history)).await;
    assert!(items.is_empty() && matches!(again, Err(Error::NotWaiting(_))));
}

#[tokio::test]
async fn a_dropped_stream_adds_only_the_result_of_an_approved_call() {
    let mut agent = streaming(&[Say("Hello there."), Call(vec![refund_of(7)])]).await;
    let mut history = Vec::new();
    agent.stream_chat("Hello.", &mut history).next().await.unwrap().unwrap();
    assert!(history.is_empty());

    let pending = approval(drain(agent.stream_chat("Refund 7.", &mut history)).await.1);
    drop(agent.stream_resolve(&pending, true, &mut history));
    assert!(Ledger::of(&agent).is_empty());
    agent.stream_resolve(&pending, true, &mut history).next().await.unwrap().unwrap();
    assert_eq!((results(&history), Ledger::of(&agent)), (vec!["refunded 7".to_owned()], vec![7]));
}
