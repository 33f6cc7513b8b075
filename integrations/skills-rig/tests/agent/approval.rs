//! Interrupts, and going on after them.

use std::time::Duration;

use rig_core::message::Message;
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use skills_rig::{BuildWithSkills, Error, Reply};
use skills_runtime::{Decision, FolderStore, Guardrail, Interrupt, SessionState, Verdict};

use crate::support::*;

#[tokio::test]
async fn an_approval_survives_storage_with_the_results_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let shop = || shop().approval_store(FolderStore::new(&folder));
    let (mut agent, model) = scripted(shop(), [calls([bare("balance"), refund_of(7), bare("flaky")])]).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    assert_eq!((model.request_count(), Ledger::of(&agent)), (1, vec![]));
    let stored = serde_json::to_string(&(agent.session().snapshot(), history)).unwrap();

    let (state, mut history): (SessionState, Vec<Message>) = serde_json::from_str(&stored).unwrap();
    let model = MockCompletionModel::text("Done.");
    let session = shop().build().unwrap().resume(context(), state).await.unwrap();
    let mut agent = builder(&model).build_with_skills(session);
    assert_eq!(answer(agent.resolve(&pending, true, &mut history).await), "Done.");

    assert_eq!(Ledger::of(&agent), [7]);
    assert_eq!(results(&history), ["12 euros", "refunded 7", "error: the bank is down"]);
    let request = &model.requests()[0];
    assert_eq!(request.chat_history[1..], history[..3]);
    assert!(!offers(request, "flaky"), "resolving is no new turn, so the budget stays spent");
}

#[tokio::test]
async fn the_model_waits_for_every_approval_of_a_batch() {
    let (mut agent, model) =
        scripted(shop(), [calls([refund_of(1), refund_of(2)]), MockTurn::text("One.")]).await;
    let mut history = Vec::new();
    let first = approval(agent.chat("Refund both.", &mut history).await);
    let second = approval(agent.resolve(&first, false, &mut history).await);
    assert_eq!(model.request_count(), 1);
    answer(agent.resolve(&second, true, &mut history).await);

    assert_eq!(Ledger::of(&agent), [2]);
    assert_eq!(results(&history), ["error: approval was denied, so `refund` was not run", "refunded 2"]);
}

#[tokio::test]
async fn the_program_can_save_between_the_tool_and_the_model() {
    let (mut agent, model) =
        scripted(shop(), [calls([refund_of(1), refund_of(2)]), MockTurn::text("One.")]).await;
    let mut history = Vec::new();
    let first = approval(agent.chat("Refund both.", &mut history).await);
    assert!(agent.settle(&first, Decision::approve().by("ann"), &mut history).await.unwrap().is_some());
    let second = approval(agent.proceed(&mut history).await);
    assert_eq!(agent.settle(&second, Decision::deny("disputed"), &mut history).await.unwrap(), None);
    assert_eq!(
        results(&history),
        ["refunded 1", "error: approval was denied, so `refund` was not run: disputed"]
    );
    assert_eq!(model.request_count(), 1);

    assert_eq!(answer(agent.proceed(&mut history).await), "One.");
    assert!(matches!(agent.proceed(&mut history).await, Err(Error::NothingToAnswer)));
}

#[tokio::test]
async fn a_call_that_the_store_does_not_know_goes_on_waiting() {
    let (mut agent, _) = scripted(shop(), [calls([refund_of(7)])]).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    let session = shop().build().unwrap().resume(context(), agent.session().snapshot()).await.unwrap();
    let mut other = builder(&MockCompletionModel::text("Sorry.")).build_with_skills(session);
    let reply = other.resolve(&pending, true, &mut history).await;
    assert!(matches!(reply, Ok(Reply::Interrupted(Interrupt::UnknownCall(_)))), "{reply:?}");
    assert!(results(&history)[0].contains("has not run") && Ledger::of(&other).is_empty());
    assert_eq!(answer(other.resolve(&pending, false, &mut history).await), "Sorry.");
}

#[tokio::test(start_paused = true)]
async fn a_resolve_that_is_dropped_before_the_tool_starts_can_be_repeated() {
    let slow = Guardrail::input("slow", |_| async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        Verdict::allow()
    });
    let (mut agent, _) =
        scripted(shop().guardrail_for_all(slow), [calls([refund_of(7)]), MockTurn::text("Done.")]).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    tokio::time::timeout(Duration::from_secs(1), agent.resolve(&pending, true, &mut history))
        .await
        .unwrap_err();
    answer(agent.resolve(&pending, true, &mut history).await);
    assert_eq!(Ledger::of(&agent), [7]);
}

#[tokio::test]
async fn a_second_guardrail_can_ask_again() {
    let runtime = shop().guardrail_for_all(Guardrail::input("audit", |_| async { Verdict::ask("an audit") }));
    let (mut agent, _) = scripted(runtime, [calls([refund_of(7)]), MockTurn::text("Done.")]).await;
    let mut history = Vec::new();
    let first = approval(agent.chat("Refund 7.", &mut history).await);
    let second = approval(agent.resolve(&first, true, &mut history).await);
    assert_eq!([first.reason(), second.reason()], ["an audit", "a refund"]);
    answer(agent.resolve(&second, true, &mut history).await);
    assert_eq!(results(&history), ["refunded 7"]);
}

#[tokio::test]
async fn an_approval_needs_its_own_history_and_works_once() {
    let (mut agent, _) = scripted(shop(), [calls([refund_of(7)]), MockTurn::text("Done.")]).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    let mut stale = history.clone();

    assert!(matches!(agent.resolve(&pending, true, &mut Vec::new()).await, Err(Error::NotWaiting(_))));
    assert!(Ledger::of(&agent).is_empty());
    answer(agent.resolve(&pending, true, &mut history).await);
    assert!(matches!(agent.resolve(&pending, true, &mut stale).await, Err(Error::NotWaiting(_))));
    assert_eq!(Ledger::of(&agent), [7]);
}

#[tokio::test]
async fn the_user_can_talk_on_while_a_call_waits() {
    let turns = [calls([refund_of(7)]), MockTurn::text("Not yet."), MockTurn::text("Now it is.")];
    let (mut agent, model) = scripted(shop(), turns).await;
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    answer(agent.chat("Is it done?", &mut history).await);
    assert!(results(&model.requests()[1].chat_history)[0].contains("has not run"));

    assert_eq!(answer(agent.resolve(&pending, true, &mut history).await), "Now it is.");
    assert_eq!(results(&model.requests()[2].chat_history), ["refunded 7"]);
    assert_eq!(history[5], Message::user("The earlier call of `refund` no longer waits. Read its result."));
}

#[tokio::test]
async fn an_interrupt_outranks_the_limit_on_model_calls() {
    let model = MockCompletionModel::from_turns([
        calls([bare("balance")]),
        calls([refund_of(7)]),
        MockTurn::text("Done."),
    ]);
    let mut agent = builder(&model).default_max_turns(2).build_with_skills(session(shop()).await);
    let mut history = Vec::new();
    let pending = approval(agent.chat("Refund 7.", &mut history).await);
    assert_eq!(answer(agent.resolve(&pending, true, &mut history).await), "Done.");
}

#[tokio::test]
async fn an_abort_ends_the_turn_and_not_the_conversation() {
    let batch = calls([bare("balance"), refund_of(7), refund_of(666), bare("balance")]);
    let (mut agent, model) = scripted(shop(), [batch, MockTurn::text("Hi."), MockTurn::text("Done.")]).await;
    let mut history = Vec::new();
    let is_abort =
        |reply| matches!(reply, Ok(Reply::Interrupted(Interrupt::Aborted(why))) if why == "suspected fraud");
    assert!(is_abort(agent.chat("Refund them.", &mut history).await));
    let pending = agent.session().pending().remove(0);
    assert!(is_abort(agent.resolve(&pending, true, &mut history).await));

    let seen = results(&history);
    assert_eq!((model.request_count(), seen[0].as_str()), (1, "12 euros"));
    assert!(
        seen[2..].iter().all(|text| text.starts_with("error: the turn ended") && !text.contains("fraud"))
    );

    answer(agent.chat("Hello?", &mut history).await);
    answer(agent.resolve(&pending, true, &mut history).await);
    assert_eq!(Ledger::of(&agent), [7]);
}
