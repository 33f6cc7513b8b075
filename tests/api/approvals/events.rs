//! The audit trail, and the id that ties a call's events together.

use std::mem;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use skills_runtime::{Caller, Context, Decision, Guardrail, SkillRuntimeBuilder, Tool, ToolCall, Verdict};
use tokio::time::timeout;

use super::bank::{Ledger, bank};
use crate::session::fixture::{Expect, after, billing, obedient, open, open_with, runtime, seconds};

/// The runtime with a hook, and a function that gives the events since it was last called.
fn audited(runtime: SkillRuntimeBuilder) -> (SkillRuntimeBuilder, impl Fn() -> Vec<Value>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let written = Arc::clone(&events);
    let runtime = runtime.on_event(move |context, event| {
        assert_eq!(context.call_id(), Some(event.id.as_str()));
        written.lock().unwrap().push(json!(event));
    });
    (runtime, move || mem::take(&mut *events.lock().unwrap()))
}

#[tokio::test]
async fn an_approved_call_leaves_each_of_its_steps() {
    let folder = tempfile::tempdir().unwrap();
    let ledger = Ledger::new_in(&folder);
    let (runtime, events) = audited(bank().on_event(|_, _| panic!("a broken hook stops no other")));
    let session = runtime.build().unwrap().session(ledger.context().with(Caller::new("acme"))).await;
    let pending = session.held("refund", json!({"cents": 5})).await;
    session.resolve(&pending, Decision::approve().by("clerk-7")).await.unwrap();
    session.resolve(&pending, Decision::deny("too late")).await.unwrap();

    let verdict = |guardrail, verdict, message: Option<&str>| json!({"event": "verdict", "guardrail": guardrail, "phase": "input", "verdict": verdict, "message": message});
    let (balance, clerk) = (verdict("balance", "allow", None), verdict("clerk", "ask", Some("a refund")));
    let mut expected = [
        balance.clone(),
        clerk.clone(),
        json!({"event": "outcome", "outcome": "approval", "text": "the call of `refund` needs approval: a refund"}),
        json!({"event": "decision", "guardrail": "clerk", "approved": true, "by": "clerk-7", "reason": null, "skill": null}),
        balance,
        clerk,
        json!({"event": "start"}),
        json!({"event": "outcome", "outcome": "ok", "text": "refunded 5"}),
        json!({"event": "decision", "guardrail": "clerk", "approved": false, "by": null, "reason": "too late", "skill": null}),
        json!({"event": "outcome", "outcome": "repeated", "text": "refunded 5", "skill": null}),
    ];
    let common = json!({"id": pending.id(), "caller": "acme", "tool": "refund", "skill": "billing", "arguments": {"cents": 5}});
    for event in &mut expected {
        for (key, value) in common.as_object().unwrap() {
            event.as_object_mut().unwrap().entry(key).or_insert(value.clone());
        }
    }
    assert_eq!(events(), expected);
}

#[tokio::test(start_paused = true)]
async fn every_call_ends_in_one_outcome() {
    let (runtime, events) =
        audited(runtime([billing().guardrail(obedient()).guardrail(after("out", Verdict::allow()))]));
    let session = open(runtime).await;
    for (tool, arguments, steps, outcome) in [
        ("made_up", json!({"a": 1}), "outcome", "refused"),
        ("pay", json!("not an object"), "outcome", "refused"),
        ("pay", json!({"wait": "long"}), "verdict outcome", "malformed"),
        ("pay", json!({"reject": "no"}), "verdict outcome", "rejected"),
        ("pay", json!({"fail": "no"}), "verdict start verdict outcome", "error"),
        ("pay", json!({"wait": 9}), "verdict start outcome", "dropped"),
        ("pay", json!({"abort": "fraud"}), "verdict outcome", "aborted"),
        ("pay", json!({}), "outcome", "aborted"),
    ] {
        let _ = timeout(seconds(1), session.call(tool, arguments.clone())).await;
        let events = events();
        let kinds: Vec<_> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
        let last = events.last().unwrap();
        assert_eq!(kinds.join(" "), steps, "{arguments}");
        assert_eq!(
            [&last["tool"], &last["arguments"], &last["outcome"]],
            [&json!(tool), &arguments, &json!(outcome)]
        );
        assert!(events.iter().all(|event| event["id"] == last["id"]));
    }
}

#[tokio::test]
async fn each_call_has_an_id_that_its_tool_and_guardrails_share() {
    let same = Guardrail::output("same", |call: ToolCall, output| async move {
        if output.text() == call.id() { Verdict::allow() } else { Verdict::reject("they differ") }
    });
    let id = Tool::new("id", "Gives its id.", |context: Context, ()| async move {
        let inner = runtime([]).build().unwrap().session(context.clone()).await;
        assert_eq!(inner.context().call_id(), None);
        context.call_id().map(str::to_owned).ok_or("no id")
    });
    let session = open_with(id.guardrail(same)).await;
    assert_ne!(session.ok("id", json!({})).await, session.ok("id", json!({})).await);
    assert_eq!(session.context().call_id(), None);
    assert!(!ToolCall::new("id", json!({}), Context::new()).id().is_empty());
}
