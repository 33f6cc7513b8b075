//! Calls that wait for a decision, and calls that race.

use serde_json::json;
use skills_runtime::{FolderStore, Guardrail, Interrupt, SkillRuntimeBuilder, Verdict};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};

use super::fixture::{
    Expect, after, assert_has, before, billing, context, hooked, moved, obedient, open, open_with, probe,
    runtime, seconds,
};

fn guarded(chain: impl IntoIterator<Item = Guardrail>) -> SkillRuntimeBuilder {
    runtime([chain.into_iter().fold(billing(), skills_runtime::SkillBuilder::guardrail)])
}

fn ask(name: &'static str) -> Guardrail {
    before(name, Verdict::ask(name))
}

#[tokio::test]
async fn an_approved_call_meets_its_guardrails_again_and_keeps_its_id() {
    let allow = Verdict::allow;
    let session =
        open(guarded([before("audit", allow()), ask("clerk"), ask("boss"), after("out", allow())])).await;
    let first = session.held("pay", json!({"say": "paid"})).await;
    assert_eq!((first.tool(), first.arguments(), first.reason()), ("pay", &json!({"say": "paid"}), "clerk"));
    assert_eq!(session.pending(), std::slice::from_ref(&first));

    let Err(Interrupt::Approval(second)) = session.resolve(&first, true).await else {
        panic!("not held again")
    };
    assert_eq!((first.id(), first.guardrail(), second.guardrail()), (second.id(), "clerk", "boss"));
    assert_eq!(session.resolve(second, true).await.unwrap().text(), "paid");
    assert_eq!(
        session.ran(),
        ["audit", "clerk", "audit", "clerk", "boss", "audit", "clerk", "boss", "pay", "out"]
    );
    assert!(session.pending().is_empty());
}

#[tokio::test]
async fn a_denied_settled_or_foreign_approval_runs_nothing() {
    let runtime = guarded([ask("clerk")]).build().unwrap();
    let (session, other) = (runtime.session(context()).await, runtime.session(context()).await);
    let (denied, settled) = (session.held("pay", json!({})).await, session.held("pay", json!({})).await);
    let foreign = other.held("pay", json!({})).await;

    assert_has(session.resolve(&denied, false).await.unwrap().text(), "denied");
    assert_eq!(session.resolve(&settled, true).await.unwrap().text(), "pay");
    assert_eq!(session.resolve(&settled, true).await.unwrap().text(), "pay");
    assert_has(other.resolve(&settled, true).await.unwrap().text(), "not of this session");
    for pending in [denied, foreign] {
        assert!(session.resolve(pending, true).await.unwrap().is_error());
    }
    assert_eq!(
        (session.ran(), other.pending().len()),
        (["clerk", "clerk", "clerk", "pay"].map(String::from).into(), 1)
    );
}

#[tokio::test]
async fn an_approval_answers_only_the_guardrail_that_asked_even_if_two_share_a_name() {
    let session = open(guarded([ask("clerk"), ask("clerk")])).await;
    let first = session.held("pay", json!({})).await;
    for _ in 0..2 {
        let again = session.resolve(&first, true).await;
        assert!(matches!(again, Err(Interrupt::Approval(second)) if second.guardrail() == "clerk#2"));
    }
    assert_eq!(session.resolve(session.pending().remove(0), true).await.unwrap().text(), "pay");
}

#[tokio::test]
async fn an_approval_outlasts_an_aborted_run() {
    let session = open(guarded([obedient()])).await;
    let pending = session.held("pay", json!({"ask": "sure?"})).await;
    let aborted = session.call("pay", json!({"abort": "fraud"})).await;
    assert_eq!(session.resolve(&pending, true).await, aborted);
    session.start_run().await;
    assert_eq!(session.resolve(&pending, true).await.unwrap().text(), "pay");
}

#[tokio::test]
async fn an_approval_skips_no_guardrail_or_predicate_that_came_since() {
    let folder = tempfile::tempdir().unwrap();
    let store = || FolderStore::new(&folder);
    let session = open(guarded([ask("clerk")]).approval_store(store())).await;
    for (runtime, answer) in [
        (guarded([ask("clerk")]), "pay"),
        (guarded([before("new", Verdict::reject("closed")), ask("clerk")]), "closed"),
        (guarded([ask("clerk")]).enabled("billing", |_| false), "there is no tool `pay`"),
    ] {
        let pending = session.held("pay", json!({})).await;
        let session = moved(&session, runtime.approval_store(store())).await;
        assert_eq!(session.resolve(&pending, true).await.unwrap().text(), answer);
    }
}

#[tokio::test(start_paused = true)]
async fn a_dropped_resolve_has_settled_the_approval() {
    let session = open(guarded([obedient()])).await;
    let pending = session.held("pay", json!({"ask": "sure?", "wait": 5})).await;
    timeout(seconds(1), session.resolve(&pending, true)).await.unwrap_err();
    assert_has(session.resolve(&pending, true).await.unwrap().text(), "outcome is unknown");
    assert!(session.pending().is_empty());
}

#[tokio::test(start_paused = true)]
async fn calls_run_side_by_side() {
    let (session, started) = (open_with(probe("pay")).await, Instant::now());
    tokio::join!(session.ok("pay", json!({"wait": 5})), session.ok("pay", json!({"wait": 5})));
    assert_eq!(started.elapsed().as_secs(), 5);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_calls_fire_the_hook_once_and_settle_an_approval_once() {
    for _ in 0..20 {
        let session = open(hooked(guarded([obedient()]))).await;
        let racers = (0..8).map(|_| session.clone()).map(|session| async move {
            let _ = session.call("pay", json!({"ask": "sure?"})).await;
            session.pending().remove(0)
        });
        let oldest = racers.collect::<JoinSet<_>>().join_all().await;
        let racers = oldest.into_iter().map(|pending| (session.clone(), pending));
        let racers = racers.map(|(session, pending)| async move { session.resolve(pending, true).await });
        racers.collect::<JoinSet<_>>().join_all().await;
        assert_eq!(session.ran(), ["+billing", "pay"]);
        assert_eq!(session.pending().len(), 7);
    }
}

#[tokio::test]
async fn a_held_call_meets_a_new_guardrail_that_has_the_name_of_an_old_one_on_output() {
    let folder = tempfile::tempdir().unwrap();
    let build = |audit| guarded([audit, obedient()]).approval_store(FolderStore::new(&folder));
    let session = open(build(after("audit", Verdict::allow()))).await;
    let pending = session.held("pay", json!({"ask": "a refund"})).await;
    let session = moved(&session, build(before("audit", Verdict::reject("audited")))).await;
    assert_eq!(session.resolve(pending, true).await.unwrap().text(), "audited");
}

#[tokio::test]
async fn a_denial_in_an_aborted_run_settles_the_call_and_interrupts() {
    let session = open(guarded([obedient()])).await;
    let pending = session.held("pay", json!({"ask": "a refund"})).await;
    session.call("pay", json!({"abort": "fraud"})).await.unwrap_err();
    assert!(matches!(session.resolve(pending, false).await, Err(Interrupt::Aborted(_))));
    assert!(session.pending().is_empty());
}

#[tokio::test]
async fn a_session_holds_at_most_a_thousand_calls() {
    let session = open(guarded([ask("clerk")])).await;
    for _ in 0..1000 {
        session.held("pay", json!({})).await;
    }
    assert_has(&session.error("pay", json!({})).await, "1000 calls already wait");
    assert_eq!(session.resolve(session.pending().remove(0), true).await.unwrap().text(), "pay");
    let pending = session.held("pay", json!({"say": "a"})).await;
    assert_eq!(
        json!(pending),
        json!({"id": pending.id(), "tool": "pay", "arguments": {"say": "a"}, "guardrail": "clerk", "reason": "clerk"})
    );
}
