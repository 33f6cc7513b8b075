//! When a run ends, and what the client is told then. The clock is paused.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;
use skills_mcp::Server;
use skills_runtime::{Skill, SkillSet, Tool, Verdict};
use tokio::time::{Instant, sleep};

use crate::fixture::{call, guarded, load, runtime, server, skill, tool};
use crate::stream::Client;
use crate::wire::{STATELESS, text};

#[tokio::test(start_paused = true)]
async fn a_withdrawn_tool_is_back_after_a_pause_and_a_slow_call_is_no_pause() {
    let flaky = Tool::new("flaky", "Fail slowly.", |_, ()| async {
        sleep(Duration::from_mins(1)).await;
        Err::<(), _>("down")
    });
    let mut client = Client::connect(server(runtime().tool(flaky.max_retries(0)))).await;
    client.call(call("flaky")).await;
    assert_eq!(client.notification().await, "notifications/tools/list_changed");
    assert!(!client.has_tool("flaky").await);

    let quiet_since = Instant::now();
    assert_eq!(client.notification().await, "notifications/tools/list_changed");
    assert_eq!(quiet_since.elapsed().as_secs(), 30);
    assert!(client.has_tool("flaky").await);
}

#[tokio::test(start_paused = true)]
async fn an_abort_holds_while_the_client_goes_on_but_not_for_ever() {
    let server = server(runtime().tool(guarded("wipe", || Verdict::abort("not that"))))
        .run_pause(Duration::from_secs(10))
        .max_run_length(Duration::from_secs(50));
    let mut client = Client::new(server, STATELESS);
    client.call(call("wipe")).await;
    for _ in 0..5 {
        sleep(Duration::from_secs(9)).await;
        assert!(text(&client.call(call("invoice")).await).contains("ended the run: not that"));
    }
    sleep(Duration::from_secs(9)).await;
    assert_eq!(text(&client.call(call("invoice")).await), "invoice");
}

#[tokio::test(start_paused = true)]
async fn a_client_that_was_long_away_does_not_act_on_old_answers() {
    let is_on = Arc::new(AtomicBool::new(true));
    let flag = Arc::clone(&is_on);
    let runtime = runtime().enabled("billing", move |_| flag.load(Ordering::SeqCst));
    let mut client = Client::connect(server(runtime)).await;
    sleep(Duration::from_hours(1)).await;
    is_on.store(false, Ordering::SeqCst);
    sleep(Duration::from_mins(1)).await;
    assert_eq!(client.call(call("invoice")).await["result"]["isError"], true);
}

#[tokio::test(start_paused = true)]
async fn replaced_skills_reach_open_connections_at_once() {
    let runtime = runtime().build().unwrap();
    let server = Server::new(runtime.clone());
    let mut listener = Client::new(server.clone(), STATELESS);
    let wanted = json!({"notifications": {"toolsListChanged": true, "resourcesListChanged": true}});
    listener.send("subscriptions/listen", wanted).await;
    assert_eq!(listener.notification().await, "notifications/subscriptions/acknowledged");
    let mut deaf = Client::new(server.clone(), STATELESS);
    assert!(!deaf.has_tool("brew").await);
    let mut older = Client::connect(server).await;

    let replaced = Instant::now();
    let tea = Skill::builder("tea", "Tea.").instructions("Boil water.").tool(tool("brew")).build().unwrap();
    runtime.replace_skills(&tea.into()).unwrap();
    for client in [&mut listener, &mut older] {
        assert_eq!(client.notification().await, "notifications/tools/list_changed");
        assert_eq!(client.notification().await, "notifications/resources/list_changed");
    }
    for client in [&mut listener, &mut older, &mut deaf] {
        assert!(text(&client.call(load("tea")).await).contains("Boil water."));
    }
    assert!(deaf.notifications.is_empty());
    assert_eq!(replaced.elapsed(), Duration::ZERO);
}

#[tokio::test(start_paused = true)]
async fn a_change_to_a_disabled_skill_is_not_announced() {
    let runtime = runtime().build().unwrap();
    let mut client = Client::connect(Server::new(runtime.clone())).await;
    runtime.replace_skills(&runtime.skills().overlay(&SkillSet::from(skill("payroll", "New.")))).unwrap();
    sleep(Duration::from_secs(1)).await;
    assert!(client.has_tool("invoice").await);
    assert!(client.notifications.is_empty(), "{:?}", client.notifications);
}
