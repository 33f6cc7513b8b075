//! rig's client for chat completions, against a server on loopback.

use std::sync::{Arc, Mutex};

use axum::routing::post;
use axum::{Json, Router};
use rig_agent::AgentBuilder;
use rig_core::providers::openai::OpenAIConfig;
use serde_json::{Value, json};
use skills_rig::BuildWithSkills;
use skills_runtime::{Context, Guardrail, Image, Tool, ToolOutput, Verdict};
use tokio::net::TcpListener;

use crate::support::*;

type Requests = Arc<Mutex<Vec<Value>>>;

/// Serves `messages`, one to a request. Gives the base URL, and the requests as they arrive.
async fn serve(messages: Vec<Value>) -> (String, Requests) {
    let requests = Requests::default();
    let seen = Arc::clone(&requests);
    let complete = move |Json(request): Json<Value>| async move {
        let mut seen = seen.lock().unwrap();
        let message = &messages[seen.len()];
        seen.push(request);
        let finish = if message["tool_calls"].is_array() { "tool_calls" } else { "stop" };
        let choice = json!({"index": 0, "message": message, "finish_reason": finish});
        Json(
            json!({"id": "1", "object": "chat.completion", "created": 0, "model": "any", "choices": [choice]}),
        )
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/v1/chat/completions", post(complete))).into_future(),
    );
    (url, requests)
}

#[tokio::test]
async fn an_approval_goes_over_the_wire() {
    let call = |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let batch =
        [call("a", "balance", "null"), call("b", "refund", r#"{"invoice": 7}"#), call("c", "balance", "")];
    let (url, requests) = serve(vec![
        json!({"role": "assistant", "content": null, "tool_calls": batch}),
        json!({"role": "assistant", "content": "Done."}),
    ])
    .await;
    let model = OpenAIConfig::new("no key").with_base_url(url).client().chat("any");
    let session = session(shop()).await;
    let mut agent = AgentBuilder::new(model).default_max_turns(5).build_with_skills(session.clone());

    // Spawned, as a web service would, which needs the futures to be `Send`.
    let turn = tokio::spawn(async move {
        let mut history = Vec::new();
        let pending = approval(agent.chat("Refund 7.", &mut history).await);
        answer(agent.resolve(&pending, true, &mut history).await)
    });
    assert_eq!(turn.await.unwrap(), "Done.");

    let requests = requests.lock().unwrap();
    assert_eq!(requests[0]["tools"].as_array().unwrap().len(), 3);
    for (sent, spec) in requests[0]["tools"].as_array().unwrap().iter().zip(session.tools()) {
        assert_eq!(sent["function"]["name"], spec.name());
        assert_eq!(sent["function"]["description"], spec.description());
        assert_eq!(&sent["function"]["parameters"], spec.parameters());
    }
    let messages = requests[1]["messages"].as_array().unwrap();
    assert_eq!(messages[0]["role"], "system");
    assert!(messages[0]["content"].to_string().contains(POLICY));
    let result = |id, text| json!({"role": "tool", "tool_call_id": id, "content": text});
    assert_eq!(messages[3..], [result("a", "12 euros"), result("b", "refunded 7"), result("c", "12 euros")]);
}

#[tokio::test]
async fn an_image_goes_over_the_wire_with_or_without_an_approval() {
    const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01";
    for verdict in [Verdict::allow(), Verdict::ask("a chart")] {
        let call = json!({"id": "a", "type": "function", "function": {"name": "chart", "arguments": "{}"}});
        let (url, requests) = serve(vec![
            json!({"role": "assistant", "content": null, "tool_calls": [call]}),
            json!({"role": "assistant", "content": "Seen."}),
        ])
        .await;
        let chart = Tool::new("chart", "Draw a chart.", |_: Context, (): ()| async {
            Image::new(PNG).map(|image| ToolOutput::new("The chart").with_image(image))
        });
        let review = Guardrail::input("review", move |_| std::future::ready(verdict.clone()));
        let session = session(shop().tool(chart.guardrail(review))).await;
        let model = OpenAIConfig::new("no key").with_base_url(url).client().chat("gpt-4o");
        let mut agent = AgentBuilder::new(model).default_max_turns(5).build_with_skills(session.clone());
        let mut history = Vec::new();
        let mut reply = agent.chat("Draw.", &mut history).await;
        if let Some(pending) = session.pending().first() {
            reply = agent.resolve(pending, true, &mut history).await;
        }
        assert_eq!(answer(reply), "Seen.");

        let sent = requests.lock().unwrap()[1]["messages"].to_string();
        assert!(sent.contains("The chart"), "{sent}");
        assert!(sent.contains("data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"), "{sent}");
    }
}
