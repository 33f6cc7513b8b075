//! What holds with every store.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use skills_runtime::{ApprovalStore, Decision, FolderStore, Interrupt, SkillRuntime};
use tokio::sync::Barrier;
use tokio::task::JoinSet;

use super::bank::{Ledger, bank};
use crate::session::fixture::{Expect, assert_has};

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn in_memory() {
    approvals_hold(&vec![bank().build().unwrap(); 8]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let store = FolderStore::new(folder.path().join("not/yet/made"));
    store_holds(&vec![store.clone(); 8], async |age| store.prune(age).await.unwrap()).await;
    assert!(store.read("../v1").await.is_err());
}

/// The whole suite, for eight connections to one empty store.
pub(super) async fn store_holds(
    stores: &[impl ApprovalStore + Clone + 'static],
    prune: impl AsyncFn(Duration) -> u64,
) {
    let replicas: Vec<_> =
        stores.iter().map(|store| bank().approval_store(store.clone()).build().unwrap()).collect();
    pruning_fails_safe_and_spares_the_calls_of_old_snapshots(&replicas, prune).await;
    an_entry_is_added_only_at_the_end(&stores[0]).await;
    approvals_hold(&replicas).await;
}

async fn approvals_hold(replicas: &[SkillRuntime]) {
    a_second_resolve_gets_the_first_answer(replicas).await;
    a_denial_is_never_undone(replicas).await;
    the_second_refund_of_a_batch_meets_the_new_balance(&replicas[0]).await;
    other_arguments_than_those_recorded_are_not_run(replicas).await;
    for round in 0..12 {
        racing_replicas_run_the_tool_at_most_once(replicas, round % 2 == 1).await;
    }
}

async fn an_entry_is_added_only_at_the_end(store: &impl ApprovalStore) {
    let entries = [r#"{"b": 1.0,  "a": "\u0000'); é"}"#, "{}"];
    assert!(!store.append("new", 1, "{}").await.unwrap());
    assert!(store.read("new").await.unwrap().is_empty());
    for (position, entry) in entries.into_iter().enumerate() {
        assert!(store.append("new", position, entry).await.unwrap());
        for wrong in [0, position, position + 2] {
            assert!(!store.append("new", wrong, "{}").await.unwrap());
        }
    }
    assert_eq!(store.read("new").await.unwrap(), entries);
}

async fn a_second_resolve_gets_the_first_answer(replicas: &[SkillRuntime]) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (pending, snapshot) = ledger.hold(&replicas[0], 40_000).await;
    for (replica, approves) in replicas.iter().zip([true, true, false]) {
        let session = ledger.resume(replica, &snapshot).await;
        for _ in 0..2 {
            assert_eq!(session.resolve(&pending, approves).await.unwrap().text(), "refunded 40000");
            assert!(session.pending().is_empty());
        }
    }
    assert_eq!(ledger.payments(), [(pending.id().to_owned(), 40_000)]);
}

async fn a_denial_is_never_undone(replicas: &[SkillRuntime]) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (pending, snapshot) = ledger.hold(&replicas[0], 5).await;
    for (replica, decision) in
        replicas.iter().zip([Decision::deny("disputed").by("ann"), Decision::approve()])
    {
        let answer = ledger.resume(replica, &snapshot).await.resolve(&pending, decision).await.unwrap();
        assert_eq!(answer.text(), "approval was denied, so `refund` was not run: disputed");
        assert!(answer.is_error());
    }
    assert_eq!(ledger.paid(), 0);
}

async fn the_second_refund_of_a_batch_meets_the_new_balance(runtime: &SkillRuntime) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let session = runtime.session(ledger.context()).await;
    let hold = || session.held("refund", json!({"cents": 40_000}));
    let (first, second) = (hold().await, hold().await);
    let answers = tokio::join!(session.resolve(&first, true), session.resolve(&second, true));
    assert_eq!(
        [answers.0.unwrap().text(), answers.1.unwrap().text()],
        ["refunded 40000", "the balance is too low"]
    );
    assert_eq!((ledger.paid(), session.pending().len()), (40_000, 0));
}

async fn other_arguments_than_those_recorded_are_not_run(replicas: &[SkillRuntime]) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (pending, snapshot) = ledger.hold(&replicas[0], 5).await;
    let mut changed: Value = snapshot.parse().unwrap();
    changed["pending"][0]["arguments"]["cents"] = 500.into();
    let session = ledger.resume(&replicas[1], &changed.to_string()).await;
    assert_eq!(session.resolve(session.pending().remove(0), true).await, Err(Interrupt::Approval(pending)));
    assert_eq!(ledger.paid(), 0);
}

async fn racing_replicas_run_the_tool_at_most_once(replicas: &[SkillRuntime], one_denies: bool) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (pending, snapshot) = ledger.hold(&replicas[0], 5).await;
    let (mut racers, start) = (JoinSet::new(), Arc::new(Barrier::new(replicas.len())));
    for (index, replica) in replicas.iter().enumerate() {
        let (session, pending, start) =
            (ledger.resume(replica, &snapshot).await, pending.clone(), start.clone());
        racers.spawn(async move {
            start.wait().await;
            session.resolve(pending, !(one_denies && index == 3)).await.unwrap().to_string()
        });
    }
    let answers = racers.join_all().await;
    let is_denied = answers.iter().any(|answer| answer.contains("denied"));
    assert!(one_denies || !is_denied);
    assert_eq!(ledger.paid(), if is_denied { 0 } else { 5 });
    for answer in answers.iter().filter(|&answer| is_denied || answer != "refunded 5") {
        assert_has(answer, if is_denied { "denied" } else { "outcome is unknown" });
    }
}

async fn pruning_fails_safe_and_spares_the_calls_of_old_snapshots(
    replicas: &[SkillRuntime],
    prune: impl AsyncFn(Duration) -> u64,
) {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    assert_eq!(prune(Duration::ZERO).await, 0);
    let (pending, new) = ledger.hold(&replicas[0], 5).await;
    let approve = async |snapshot| {
        let session = ledger.resume(&replicas[1], snapshot).await;
        session.resolve(session.pending().remove(0), true).await.map(|answer| answer.to_string())
    };
    let old = include_str!("snapshot-v2.json");
    assert_eq!(
        (approve(&new).await.unwrap(), approve(old).await.unwrap()),
        ("refunded 5".into(), "refunded 70".into())
    );

    assert_eq!((prune(Duration::from_hours(1)).await, prune(Duration::ZERO).await), (0, 1));
    assert_eq!(approve(&new).await, Err(Interrupt::UnknownCall(pending.id().to_owned())));
    assert_eq!(approve(old).await.unwrap(), "refunded 70");
    assert_eq!(ledger.paid(), 75);
}
