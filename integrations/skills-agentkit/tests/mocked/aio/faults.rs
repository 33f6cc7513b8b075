//! A sandbox that fails.

use serde_json::json;
use skills_agentkit::AioSandbox;
use skills_agentkit_mock::Fault;
use skills_runtime::Scripts;

use super::{bash, remote, self_hosted, toolkit, with_scripts};
use crate::support::{assert_fails, call, mock, skip_after};

#[tokio::test]
async fn a_command_never_runs_twice_and_all_else_is_tried_again() {
    let mock = mock();
    let session = remote(&mock, &[]).await;
    mock.inject("bash/exec", [Fault::Status(502), Fault::LostAnswer]);
    mock.inject("file/write", [Fault::LostAnswer]);
    mock.inject("bash/output", [Fault::Status(503)]);
    assert_eq!(bash(&session, "sleep 0.5; echo once >> log; cat log").await, "once");

    let runs = || {
        let commands = mock.requests("bash/exec");
        commands.iter().filter(|body| body["command"].as_str().unwrap().contains(" helper run ")).count()
    };
    mock.inject("bash/exec", [Fault::LostAnswer]);
    assert_fails(call(&session, "bash", json!({"command": "true"})).await, "may or may not have run");
    assert_eq!(runs(), 2);
}

#[tokio::test]
async fn a_refusal_under_status_200_is_an_error() {
    let mock = mock();
    let session = remote(&mock, &[]).await;
    mock.inject(
        "file/write",
        [Fault::Body(json!({"success": false, "message": "No space left", "data": {}}))],
    );
    assert_fails(session.workspace().write("a", "a").await, "refused file/write: No space left");

    let ended = |status, stdout| {
        let data =
            json!({"session_id": "1", "command_id": "1", "status": status, "exit_code": 0, "stdout": stdout});
        Fault::Body(json!({"success": true, "data": data}))
    };
    for (fault, error) in [
        (ended("killed", ""), "ended the command as `killed`"),
        (ended("completed", "Welcome!"), "garbled"),
        (Fault::Body(json!({"success": true})), "cannot be used"),
    ] {
        mock.inject("bash/exec", [fault]);
        assert_fails(session.workspace().outputs().await, error);
    }
}

#[tokio::test]
async fn a_wrong_key_or_folder_is_an_error() {
    let mock = mock();
    let gone = mock.folder().join("gone");
    for (sandbox, error) in [
        (AioSandbox::self_hosted(&mock.sandbox_url(), None).unwrap(), "HTTP status 401"),
        (self_hosted(&mock).workspaces_in(gone.to_str().unwrap()), "No such file or directory"),
    ] {
        let session = with_scripts(Scripts::remote(sandbox), toolkit(&[])).await;
        assert_fails(call(&session, "bash", json!({"command": "true"})).await, error);
    }
    assert_eq!(mock.folder().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_command_that_the_sandbox_never_ends_is_given_up() {
    let mock = mock();
    let session = remote(&mock, &[]).await;
    let state = json!({"session_id": "1", "command_id": "1", "status": "pending"});
    mock.inject("bash/exec", [Fault::Body(json!({"success": true, "data": state}))]);
    let still = Fault::Body(json!({"success": true, "data": {"command": state}}));
    mock.inject("bash/output", vec![still; 1000]);
    // Each skip is shorter than a request may take, since one may be under way.
    let pass_time = async {
        loop {
            skip_after(&mock, "bash/output", mock.requests("bash/output").len() + 1, 50).await;
        }
    };
    let outputs = tokio::select! {
        outputs = session.workspace().outputs() => outputs,
        never = pass_time => never,
    };
    assert_fails(outputs, "did not end a command within 300s");
}
