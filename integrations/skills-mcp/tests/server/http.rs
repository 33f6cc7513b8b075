//! The guards of the HTTP server.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::json;
use skills_mcp::{Http, Server};
use skills_runtime::Context;

use crate::fixture::{call, hang, runtime, server, skill};
use crate::web::{Web, read_until};

/// Waits for a session slot, which is freed a moment after its session ends.
async fn connect_when_free(web: &Web) -> Web {
    let deadline = Instant::now() + Duration::from_mins(1);
    loop {
        match web.connect().await {
            Ok(client) => return client,
            Err(status) => assert_eq!(status, 503),
        }
        assert!(Instant::now() < deadline, "no slot was freed");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[tokio::test]
async fn foreign_hosts_and_origins_are_refused_unless_allowed() {
    let http = Http::new().allow_host("skills.example").allow_origin("https://app.example:443");
    let web = Web::serve(server(runtime()), http).await;
    for (header, value, status) in [
        ("host", "localhost:1", 200),
        ("host", "skills.example", 200),
        ("host", "other.example", 403),
        ("origin", "http://localhost:3000", 200),
        ("origin", "https://app.example", 200),
        ("origin", "http://localhost.example", 403),
        ("origin", "null", 403),
    ] {
        assert_eq!(web.with(header, value).status().await, status, "{header}: {value}");
    }
}

#[tokio::test]
async fn a_token_is_needed_on_every_request() {
    let http = Http::new().bearer_token("s3cret");
    assert!(!format!("{http:?}").contains("s3cret"));
    let web = Web::serve(server(runtime()), http).await;
    let refused = web.request(Method::GET).send().await.unwrap();
    assert_eq!(refused.status(), 401);
    assert_eq!(refused.headers()["www-authenticate"], "Bearer");

    let session = web.with("authorization", "bearer s3cret").connect().await.unwrap();
    assert_eq!(session.status().await, 200);
    for wrong in ["Bearer", "Bearer s3cre", "Bearer s3cret2", "Basic  s3cret", "s3cret"] {
        assert_eq!(session.with("authorization", wrong).status().await, 401, "{wrong}");
    }
}

#[tokio::test]
async fn an_empty_token_or_a_taken_port_fails_at_the_start() {
    let http = Http::new().address(([127, 0, 0, 1], 0));
    let error = server(runtime()).bind(http.clone().bearer_token("")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);

    let first = server(runtime()).bind(http.clone()).await.unwrap();
    let error = server(runtime()).bind(http.address(first.address())).await.unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot listen on {}", first.address())), "{error}");
    assert!(format!("{:?}", Http::new()).contains("address: 127.0.0.1:8000"));
}

/// The port is taken on loopback, so a server that gets as far as binding it fails there, and never listens.
#[tokio::test]
#[cfg(target_os = "linux")]
async fn an_address_beyond_loopback_needs_credentials_or_leave_to_do_without() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let open = Http::new().address(([0, 0, 0, 0], taken.local_addr().unwrap().port()));
    for (http, kind) in [
        (open.clone(), ErrorKind::InvalidInput),
        (open.clone().bearer_token(""), ErrorKind::InvalidInput),
        (open.clone().credential_header("x-api-key"), ErrorKind::InvalidInput),
        (open.clone().bearer_token("s3cret"), ErrorKind::AddrInUse),
        (open.clone().authenticate(|_| async { None }), ErrorKind::AddrInUse),
        (open.allow_anonymous(true), ErrorKind::AddrInUse),
    ] {
        assert_eq!(server(runtime()).bind(http).await.unwrap_err().kind(), kind);
    }
}

#[tokio::test]
async fn junk_and_large_requests_are_refused_and_the_server_goes_on() {
    let web = Web::serve(server(runtime()), Http::new().max_request_bytes(1000)).await;
    for client in [web.connect().await.unwrap(), web] {
        for (body, status) in [("", 400), ("{", 400), ("[]", 400), ("7", 400), (&" ".repeat(1001), 413)] {
            let response = client.request(Method::POST).body(body.to_owned()).send().await.unwrap();
            assert_eq!(response.status(), status, "{body:?}");
        }
        assert_eq!(client.call(json!({"name": "invoice", "arguments": null})).await, "invoice");
    }
}

#[tokio::test]
async fn sessions_in_use_are_capped_and_a_closed_one_frees_its_place() {
    let web = Web::serve(server(runtime()), Http::new().max_sessions(1)).await;
    let first = web.connect().await.unwrap();
    let _stream = first.request(Method::GET).send().await.unwrap();
    assert_eq!(web.connect().await.err().unwrap(), 503);
    assert_eq!(web.status().await, 503);
    assert_eq!(first.status().await, 200);

    assert_eq!(first.request(Method::DELETE).send().await.unwrap().status(), 204);
    connect_when_free(&web).await;
    assert_eq!(first.status().await, 404);
}

#[tokio::test]
async fn abandoned_sessions_give_way_and_the_callers_own_go_first() {
    let http = Http::new().max_sessions(3).authenticate(|_| async { Some(Context::new()) });
    let web = Web::serve(server(runtime()), http).await;
    let other = web.with("authorization", "other").connect().await.unwrap();
    let mut own = Vec::new();
    for _ in 0..10 {
        own.push(web.with("authorization", "own").connect().await.unwrap());
    }
    for (client, status) in [(&other, 200), (&own[7], 404), (&own[8], 200), (&own[9], 200)] {
        assert_eq!(client.status().await, status);
    }
}

#[tokio::test]
async fn a_stateless_client_that_disconnects_in_mid_call_stops_the_tool_and_frees_its_place() {
    let (tool, mut events) = hang();
    let web = Web::serve(server(runtime().tool(tool)), Http::new().max_sessions(1)).await;
    tokio::select! {
        answer = web.call(call("hang")) => panic!("{answer}"),
        event = events.recv() => assert_eq!(event, Some("started")),
    }
    assert_eq!(events.recv().await, Some("dropped"));
    assert_eq!(connect_when_free(&web).await.call(call("invoice")).await, "invoice");
}

#[tokio::test]
async fn a_session_outlasts_a_disconnect_in_mid_call() {
    let (tool, mut events) = hang();
    let client = Web::serve(server(runtime().tool(tool)), Http::new()).await.connect().await.unwrap();
    let response = client.post("tools/call", call("hang")).await;
    assert_eq!(events.recv().await, Some("started"));
    drop(response);
    assert_eq!(client.call(call("invoice")).await, "invoice");
}

#[tokio::test]
async fn replaced_skills_are_announced_on_both_kinds_of_stream() {
    let runtime = runtime().build().unwrap();
    let web = Web::serve(Server::new(runtime.clone()), Http::new()).await;
    let older = web.connect().await.unwrap().request(Method::GET).send().await.unwrap();
    let mut newer =
        web.post("subscriptions/listen", json!({"notifications": {"toolsListChanged": true}})).await;
    read_until(&mut newer, "notifications/subscriptions/acknowledged").await;

    runtime.replace_skills(&skill("tea", "").into()).unwrap();
    for mut stream in [older, newer] {
        read_until(&mut stream, "notifications/tools/list_changed").await;
    }
}
