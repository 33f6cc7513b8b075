//! Connections that send too little or too much, and callers whose credentials change.

use std::time::Duration;

use serde_json::json;
use skills_mcp::{Caller, Http};
use skills_runtime::Context;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::fixture::{runtime, server};
use crate::web::Web;

const DEADLINE: Duration = Duration::from_mins(1);

async fn connect(web: &Web) -> TcpStream {
    TcpStream::connect(web.url.split('/').nth(2).unwrap()).await.unwrap()
}

#[tokio::test]
async fn a_connection_without_whole_headers_is_closed() {
    let web = Web::serve(server(runtime()), Http::new().header_timeout(Duration::from_millis(50))).await;
    for start in ["", "POST /mcp HTTP/1.1\r\nHost: localhost\r\n"] {
        let mut socket = connect(&web).await;
        socket.write_all(start.as_bytes()).await.unwrap();
        timeout(DEADLINE, socket.read_to_end(&mut Vec::new())).await.expect("it stays open").unwrap();
    }
}

#[tokio::test]
async fn silent_connections_give_way_when_the_server_is_full() {
    let http = Http::new().max_connections(8).header_timeout(Duration::from_hours(1));
    let web = Web::serve(server(runtime()), http).await;
    let mut silent = Vec::new();
    for _ in 0..12 {
        silent.push(connect(&web).await);
    }
    assert_eq!(timeout(DEADLINE, web.status()).await.expect("it is locked out"), 200);
    assert_eq!(timeout(DEADLINE, silent[0].read(&mut [0])).await.unwrap().unwrap(), 0);
}

#[tokio::test]
async fn a_request_with_too_many_values_is_refused() {
    let web = Web::serve(server(runtime()).max_request_values(100), Http::new()).await;
    let call = |count| json!({"name": "invoice", "arguments": {"unused": vec![0; count]}});
    let refused = web.post("tools/call", call(101)).await;
    assert_eq!(refused.status(), 413);
    assert_eq!(refused.text().await.unwrap(), "the request has over 100 JSON values");
    assert_eq!(web.call(call(80)).await, "invoice");
}

#[tokio::test]
async fn a_session_is_tied_to_its_caller_and_outlasts_a_refreshed_token() {
    let http = Http::new().authenticate(|headers| async move {
        let (user, _) = headers.get("authorization")?.to_str().ok()?.split_once('.')?;
        Some(Context::new().with(Caller::new(user)))
    });
    let web = Web::serve(server(runtime()), http).await;
    let session = web.with("authorization", "ann.1").connect().await.unwrap();
    for (token, status) in [("ann.2", 200), ("bob.1", 404), ("ann", 401)] {
        assert_eq!(session.with("authorization", token).status().await, status, "{token}");
    }
}
