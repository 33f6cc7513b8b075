//! Predicates, and that a disabled skill leaks nowhere.

use std::future::{pending, ready};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use skills_runtime::{Activation, Context, Session};
use tokio::time::Instant;

use super::fixture::{Expect, billing, context, open, probe, research, runtime};
use crate::support::skill;

fn is_on(context: &Context) -> bool {
    context.get::<AtomicBool>().is_some_and(|switch| switch.load(Ordering::Relaxed))
}

async fn switch(session: &Session, is_on: bool) {
    session.context().get::<AtomicBool>().unwrap().store(is_on, Ordering::Relaxed);
    session.start_run().await;
}

/// All that a model or the program can learn by asking after `billing`.
async fn interrogate(session: &Session) -> String {
    let mut heard = vec![
        session.system_prompt("Base."),
        format!("{:?}", (session.tools(), session.active_skills(), session.open_items(), session.catalog())),
        format!("{:?}", session.activate("billing").await),
    ];
    let tools = session.offered();
    for tool in tools.iter().map(String::as_str).chain(["pay", "pai", "billing", "update_check_list"]) {
        for name in ["billing", "biling"] {
            let arguments = json!({"name": name, "path": "rates.md", "id": "sum", "query": name});
            heard.push(format!("{:?}", session.call(tool, arguments).await));
        }
    }
    for tag in ["money", "mony"] {
        heard.push(format!("{:?}", session.call("list_skills", json!({"tag": tag})).await));
    }
    heard.join("\n")
}

#[tokio::test]
async fn a_disabled_skill_is_as_if_it_did_not_exist_even_if_it_was_active() {
    for mode in [Activation::Lazy, Activation::Eager, Activation::OnLoad] {
        for was_active in [false, true] {
            let start = async |skills: Vec<_>| {
                let runtime =
                    runtime(skills).activation(mode).discovery(true).checklist(true).build().unwrap();
                runtime.session(context().with(AtomicBool::new(was_active))).await
            };
            let billing = billing().tag("money").resource("rates.md", "3%").checklist_item("sum", "Add up");
            let session = start(vec![billing.enabled(is_on), research()]).await;
            if was_active {
                session.call("pay", json!({})).await.unwrap();
                session.activate("billing").await.unwrap();
                switch(&session, false).await;
            }
            assert_eq!(interrogate(&session).await, interrogate(&start(vec![research()]).await).await);
        }
    }
}

#[tokio::test]
async fn predicates_are_asked_for_each_session_and_again_for_each_run() {
    for runtime in [
        runtime([billing()]).enabled("billing", is_on),
        runtime([billing()]).enabled_async("billing", |context| ready(is_on(&context))),
        runtime([billing().enabled(is_on)]),
        runtime([billing().enabled_async(|context| ready(is_on(&context)))]),
    ] {
        let runtime = runtime.build().unwrap();
        let session = runtime.session(context().with(AtomicBool::new(true))).await;
        assert!(runtime.session(context()).await.offered().is_empty());

        session.context().get::<AtomicBool>().unwrap().store(false, Ordering::Relaxed);
        assert_eq!(session.offered(), ["pay"], "a run keeps its answers");
        session.start_run().await;
        assert!(session.offered().is_empty());
        switch(&session, true).await;
        assert_eq!(session.offered(), ["pay"]);
    }
}

#[tokio::test(start_paused = true)]
async fn every_predicate_must_say_yes_in_time() {
    let skills = || runtime([billing().enabled(|_| true), research()]);
    let hung = skills().enabled_async("billing", |_| pending()).enabled_async("billing", |_| pending());
    let started = Instant::now();
    for runtime in
        [skills().enabled("billing", |_| false), skills().enabled("billing", |_| panic!("broken")), hung]
    {
        assert_eq!(open(runtime).await.offered(), ["find"]);
    }
    assert_eq!(started.elapsed().as_secs(), 10);
}

#[tokio::test]
async fn a_tool_that_is_also_offered_elsewhere_stays_and_activates_no_disabled_skill() {
    let skills = [billing().allowed_tool("ping").enabled(|_| false), research().allowed_tool("pay")];
    let session = open(runtime(skills).tool(probe("ping"))).await;
    tokio::join!(session.ok("pay", json!({})), session.ok("ping", json!({})));
    assert!(!json!(session.snapshot()).to_string().contains("billing"));
    assert_eq!(session.active_skills(), ["research"]);
}

#[tokio::test]
async fn each_of_thousands_of_skills_has_its_own_predicate() {
    let names: Vec<String> = (0..3000).map(|number| format!("s{number:04}")).collect();
    let mut builder = runtime(names.iter().map(|name| skill(name)));
    for (number, name) in names.iter().enumerate() {
        builder = builder.enabled(name, move |_| number % 1000 == 7);
    }
    assert!(open(builder).await.skills().names().eq(["s0007", "s1007", "s2007"]));
}
