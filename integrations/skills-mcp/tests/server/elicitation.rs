//! Approvals by the client's user.

use serde_json::{Value, json};
use skills_mcp::{Http, Server};
use skills_runtime::{Guardrail, Verdict};

use crate::fixture::{call, guarded, runtime, server};
use crate::stream::Client;
use crate::web::Web;
use crate::wire::{self, CAPABILITIES, HANDSHAKE, STATELESS, text};

const DENIED: &str = "`refund` was not run: it needs approval (over the limit), which was denied";

fn asking() -> Server {
    server(runtime().tool(guarded("refund", || Verdict::ask("over the limit")))).approve_by_elicitation()
}

async fn client_with_forms() -> Client {
    let (mut client, mut initialize) = (Client::new(asking(), HANDSHAKE), wire::initialize());
    initialize["capabilities"] = json!({"elicitation": {}});
    client.ask("initialize", initialize).await;
    client
}

fn stateless_call() -> Value {
    json!({"name": "refund", "arguments": {"cents": 5}, "_meta": {CAPABILITIES: {"elicitation": {"form": {}}}}})
}

fn retry(question: &Value, action: &str) -> Value {
    let key = question["result"]["inputRequests"].as_object().unwrap().keys().next().unwrap();
    let mut params = stateless_call();
    params["requestState"] = question["result"]["requestState"].clone();
    params["inputResponses"] = json!({key: {"action": action}});
    params
}

#[tokio::test]
async fn a_client_with_a_session_is_asked_while_the_call_waits() {
    let mut client = client_with_forms().await;
    for (action, answer) in [("accept", "refund"), ("decline", DENIED)] {
        client.send("tools/call", json!({"name": "refund", "arguments": {"to": "a\nb"}})).await;
        let question = client.read().await;
        assert_eq!(question["method"], "elicitation/create");
        assert_eq!(
            question["params"]["message"],
            "Allow `refund`? It needs approval: over the limit\n\n\"to\": \"a\\nb\""
        );
        client
            .write(json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": action}}).to_string())
            .await;
        assert_eq!(text(&client.read().await), answer);
    }
}

#[tokio::test(start_paused = true)]
async fn a_form_that_nobody_answers_is_withdrawn() {
    let mut client = client_with_forms().await;
    client.send("tools/call", call("refund")).await;
    let question = client.read().await;

    let mut messages = [client.read().await, client.read().await];
    messages.sort_by_key(|message| message.get("result").is_some());
    let [withdrawal, answer] = messages;
    assert_eq!(withdrawal["method"], "notifications/cancelled");
    assert_eq!(withdrawal["params"]["requestId"], question["id"]);
    assert!(text(&answer).ends_with("no decision came"));
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_not_asked() {
    for mut client in [Client::connect(asking()).await, Client::new(asking(), STATELESS)] {
        assert!(text(&client.call(call("refund")).await).ends_with("nobody to ask"));
    }
}

#[tokio::test]
async fn a_stateless_client_comes_back_once_with_the_same_call() {
    let web = Web::serve(asking(), Http::new()).await;
    for (action, answer) in [("accept", "refund"), ("decline", DENIED)] {
        let question = web.ask("tools/call", stateless_call()).await;
        assert_eq!(question["result"]["resultType"], "input_required");
        let (same, mut other) = (retry(&question, action), retry(&question, action));
        other["arguments"]["cents"] = 500.into();
        for (client, params) in [(web.clone(), other), (web.with("authorization", "other"), same.clone())] {
            assert_eq!(client.ask("tools/call", params).await["error"]["code"], -32602);
        }
        assert_eq!(web.call(same.clone()).await, answer);
        assert_eq!(web.ask("tools/call", same).await["error"]["code"], -32602);
    }
}

#[tokio::test]
async fn an_answer_that_is_sent_twice_does_not_answer_the_next_question() {
    let boss = Guardrail::input("boss", |_| async { Verdict::ask("a second opinion") });
    let refund = guarded("refund", || Verdict::ask("over the limit")).guardrail(boss);
    let mut client = Client::new(server(runtime().tool(refund)).approve_by_elicitation(), STATELESS);
    let first = retry(&client.call(stateless_call()).await, "accept");
    let second = retry(&client.call(first.clone()).await, "accept");
    assert_eq!(client.call(first).await["error"]["code"], -32602);
    assert_eq!(text(&client.call(second).await), "refund");
}

#[tokio::test(start_paused = true)]
async fn a_question_is_repeated_if_unanswered_and_then_expires() {
    let mut client = Client::new(asking(), STATELESS);
    let mut unanswered = retry(&client.call(stateless_call()).await, "accept");
    unanswered["inputResponses"] = json!({});
    let again = client.call(unanswered).await;
    tokio::time::sleep(std::time::Duration::from_mins(11)).await;
    assert_eq!(client.call(retry(&again, "accept")).await["error"]["code"], -32602);
}
