//! Verdicts, the order of guardrails, and guardrails that break.

use std::future::{pending, ready};

use serde_json::json;
use skills_runtime::{Context, Guardrail, Interrupt, ToolCall, ToolOutput, Verdict, guardrail};
use tokio::time::Instant;

use super::fixture::{
    Expect, after, assert_has, before, billing, hooked, note, obedient, open, open_with, probe, runtime,
    seconds,
};
use crate::support::skill;

#[guardrail(output)]
async fn redact(_: &ToolCall, output: &ToolOutput) -> Verdict {
    ready(Verdict::replace(output.text().replace("secret", "*"))).await
}

#[guardrail(input)]
fn record(call: &ToolCall) -> Verdict {
    note(call.context(), &format!("{} {}", call.tool(), call.arguments()));
    Verdict::allow()
}

#[guardrail(input)]
fn panics(_: &ToolCall) -> Verdict {
    panic!("a private message")
}

#[tokio::test]
async fn the_order_is_for_all_then_skills_then_the_tool_in_both_phases() {
    let (input, output) = (|name| before(name, Verdict::allow()), |name| after(name, Verdict::allow()));
    let pay = probe("pay").guardrail(output("tool>")).guardrail(input(">tool"));
    let skills = [
        skill("a").tool(pay).guardrail(input(">a")).guardrail(output("a>")),
        skill("b").allowed_tool("pay").guardrail(input(">disabled")).enabled(|_| false),
        skill("c").tool(probe("find")).guardrail(input(">unrelated")),
    ];
    let runtime = hooked(runtime(skills)).guardrail_for_all(output("all>")).guardrail_for_all(input(">all"));
    let session = open(runtime).await;
    session.ok("pay", json!({})).await;
    assert_eq!(session.ran(), ["+a", ">all", ">a", ">disabled", ">tool", "pay", "all>", "a>", "tool>"]);
}

#[tokio::test]
async fn a_rejection_answers_the_model_and_ends_the_chain() {
    let no = || Verdict::reject("no");
    for (guardrail, ran) in
        [(before("first", no()), &["first"][..]), (after("first", no()), &["pay", "first"])]
    {
        let session = open_with(probe("pay").guardrail(guardrail).guardrail(after("last", no()))).await;
        assert_eq!(session.error("pay", json!({})).await, "no");
        assert_eq!(session.ran(), ran);
    }
}

#[tokio::test]
async fn output_guardrails_see_errors_and_the_uncut_text_and_each_others_changes() {
    let shout = Guardrail::output("shout", |_, output| ready(Verdict::replace(output.text().to_uppercase())));
    let tool = probe("pay").max_result_tokens(1).guardrail(redact::guardrail()).guardrail(shout);
    let session = open_with(tool).await;
    assert_eq!(session.ok("pay", json!({"say": "a secret"})).await, "A *");
    assert_eq!(session.error("pay", json!({"fail": "a secret"})).await, "A *");
    assert_has(&session.ok("pay", json!({"say": "a secret plan"})).await, "A * \n[truncated");
}

#[tokio::test]
async fn guardrails_see_only_objects_with_the_names_that_the_tool_reads() {
    let builder = runtime([billing()]).discovery(true).strict_arguments(false);
    let session = open(builder.guardrail_for_all(record::guardrail())).await;
    session.error("pay", json!(["by position"])).await;
    session.ok("load_skill", json!({"skill_name": "billing"})).await;
    session.ok("pay", json!({"skill_name": "mine"})).await;
    assert_eq!(session.ran(), [r#"load_skill {"name":"billing"}"#, "pay {}", "pay"]);
}

#[tokio::test(start_paused = true)]
async fn one_that_panics_hangs_or_gives_the_other_phases_verdict_rejects() {
    let panics_at_once =
        Guardrail::output("early", |_, _| -> std::future::Ready<Verdict> { panic!("private") });
    for (guardrail, has_run, waited) in [
        (panics::guardrail(), false, 0),
        (panics_at_once, true, 0),
        (Guardrail::input("hangs", |_| pending()), false, 10),
        (Guardrail::output("hangs", |_, _| pending()), true, 10),
        (before("confused", Verdict::replace("private")), false, 0),
        (after("confused", Verdict::ask("private")), true, 0),
    ] {
        let session = open_with(probe("pay").timeout(seconds(1)).guardrail(guardrail.clone())).await;
        let started = Instant::now();
        let answer = session.error("pay", json!({"say": "private"})).await;
        assert!(answer.contains(guardrail.name()) && !answer.contains("private"), "{answer}");
        assert_eq!(
            (session.ran().contains(&"pay".to_owned()), started.elapsed().as_secs()),
            (has_run, waited)
        );
        assert!(session.pending().is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn an_abort_reaches_every_call_whose_tool_has_not_started_until_the_next_run() {
    let session = open(runtime([billing().guardrail(obedient())]).tool(probe("ping"))).await;
    let (running, waiting, cause) = tokio::join!(
        session.ok("pay", json!({"wait": 5})),
        session.call("pay", json!({"delay": 5})),
        session.call("pay", json!({"delay": 1, "abort": "fraud"})),
    );
    assert_eq!(running, "pay");
    for ending in
        [cause, waiting, session.call("ping", json!({})).await, session.call("none", json!(0)).await]
    {
        assert_eq!(ending, Err(Interrupt::Aborted("fraud".to_owned())));
    }
    session.start_run().await;
    assert_eq!(session.ok("ping", json!({})).await, "ping");
    assert_eq!(session.ran(), ["pay", "ping"]);
}

#[tokio::test(start_paused = true)]
async fn an_abort_beats_the_verdict_of_a_guardrail_that_was_still_deciding() {
    let session = open_with(probe("pay").guardrail(obedient())).await;
    let (asked, rejected, cause) = tokio::join!(
        session.call("pay", json!({"delay": 5, "ask": "sure?"})),
        session.call("pay", json!({"delay": 5, "reject": "no"})),
        session.call("pay", json!({"delay": 1, "abort": "fraud"})),
    );
    assert_eq!([&asked, &rejected], [&cause; 2]);
    assert!(session.pending().is_empty());
}

#[tokio::test]
async fn an_abort_on_output_withholds_the_result() {
    let session = open_with(probe("pay").guardrail(after("leak", Verdict::abort("leak")))).await;
    for _ in 0..2 {
        assert_eq!(session.call("pay", json!({})).await, Err(Interrupt::Aborted("leak".to_owned())));
    }
    assert_eq!(session.ran(), ["pay", "leak"]);
}

#[tokio::test(start_paused = true)]
async fn a_call_aborts_only_the_run_that_it_started_in() {
    let session = open(
        runtime([]).tool(probe("slow").guardrail(after("leak", Verdict::abort("leak")))).tool(probe("ping")),
    )
    .await;
    let (slow, ()) = tokio::join!(session.call("slow", json!({"wait": 5})), session.start_run());
    assert_eq!(slow, Err(Interrupt::Aborted("leak".to_owned())));
    assert_eq!(session.ok("ping", json!({})).await, "ping");
}

#[tokio::test(start_paused = true)]
async fn a_waiting_call_of_an_aborted_run_stays_aborted_in_the_next() {
    let session = open_with(probe("pay").guardrail(obedient())).await;
    let (waiting, cause) = tokio::join!(session.call("pay", json!({"delay": 5})), async {
        let cause = session.call("pay", json!({"abort": "fraud"})).await;
        session.start_run().await;
        cause
    });
    assert_eq!((waiting, session.ran()), (cause, vec![]));
}

#[tokio::test]
async fn a_guardrail_can_be_tested_without_a_session() {
    let call = ToolCall::new("pay", json!({}), Context::new());
    let verdict = redact(&call, &ToolOutput::new("a secret")).await;
    assert_eq!((verdict.is_replace(), verdict.message()), (true, Some("a *")));
    assert!(ToolOutput::error("no").is_error());
    let verdicts =
        [Verdict::allow(), Verdict::reject(""), Verdict::replace(""), Verdict::ask(""), Verdict::abort("")];
    let tests =
        [Verdict::is_allow, Verdict::is_reject, Verdict::is_replace, Verdict::is_ask, Verdict::is_abort];
    for (verdict, index) in verdicts.iter().zip(0..) {
        assert_eq!(tests.map(|test| test(verdict)), std::array::from_fn(|other| other == index));
        assert_eq!(verdict.message().is_none(), verdict.is_allow());
    }
}
