//! Revision 2026-07-28 on a stream, where one request must not depend on another.

use serde_json::json;
use skills_runtime::{Activation, Tool};

use crate::fixture::{call, runtime, server};
use crate::stream::Client;
use crate::wire::{STATELESS, column, text};

#[tokio::test]
async fn instructions_and_lists_do_not_depend_on_earlier_requests() {
    let failing = Tool::new("fail", "Fails.", |_, ()| async { Err::<(), _>("no") }).max_retries(0);
    let mut client = Client::new(server(runtime().tool(failing)), STATELESS);
    for _ in 0..2 {
        let answer = client.call(call("invoice")).await;
        assert!(column(&answer, "content", "text")[1].contains("Check the number first."), "{answer}");
    }
    client.call(call("fail")).await;
    assert!(client.has_tool("fail").await);
    assert!(text(&client.call(call("fail")).await).contains("failed too often"), "the budget still holds");
}

#[tokio::test]
async fn a_server_that_needs_state_offers_only_revisions_with_sessions() {
    for server in [
        server(runtime().activation(Activation::OnLoad)),
        server(runtime()).file_transfer(true),
        server(runtime()).require_sessions(true),
    ] {
        let refusal = Client::new(server, STATELESS).ask("server/discover", json!({})).await;
        let supported = refusal["error"]["data"]["supported"].to_string();
        assert!(supported.contains("2025-11-25") && !supported.contains(STATELESS), "{refusal}");
    }
}
