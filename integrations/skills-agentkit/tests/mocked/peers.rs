//! The mock and the client, each against an official library that shares none of their assumptions.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::time::timeout;

use crate::support::{answering, assert_fails, call, conversation, delegating, kit, mock};

fn python(script: &str) -> Command {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let python = package.join("../../target/tools/python/bin/python");
    assert!(python.exists(), "{} is missing; run .ci/tools", python.display());
    let mut command = Command::new(python);
    command.arg(package.join("tests/peers").join(script)).env("no_proxy", "*").kill_on_drop(true);
    command
}

#[tokio::test]
#[ignore = "needs `agent-sandbox` from .ci/tools"]
async fn the_official_client_can_use_the_mocks_sandbox() {
    let mock = mock();
    let mut client = python("aio_client.py");
    client.arg(mock.sandbox_url()).arg(mock.folder()).env("SANDBOX_KEY", mock.sandbox_key());
    let output = client.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!((mock.requests("bash/close").len(), mock.refusals()), (1, vec![]));
}

#[tokio::test]
#[ignore = "needs `a2a-sdk` from .ci/tools"]
async fn tasks_complete_fail_and_are_cancelled_on_the_official_server() {
    let mut server = python("a2a_server.py").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut printed =
        async || timeout(Duration::from_mins(1), lines.next_line()).await.unwrap().unwrap().unwrap();

    // The mock still hands out the sandbox, but with the server's address.
    let (mock, endpoint) = (mock(), format!("http://127.0.0.1:{}/", printed().await));
    mock.inject("GetSession", vec![answering(json!({"Status": "Ready", "Endpoint": endpoint})); 3]);
    let session = delegating(&kit(&mock, &[]), conversation().with_inbound_auth("users-token")).await;
    let execute = |prompt| call(&session, "execute_skills", json!({"workflow_prompt": prompt}));

    assert_eq!(execute("潮汐").await.unwrap(), "潮汐 for user in chat, with a token of 11 characters");
    assert_fails(execute("fail").await, "the task ended as `failed`: no disk");
    tokio::select! {
        answer = execute("wait") => panic!("{answer:?}"),
        line = printed() => assert_eq!(line, "waiting"),
    }
    assert_eq!(printed().await, "cancelled");
}
