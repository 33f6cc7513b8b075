//! A server that refuses, limits or keeps silent.

use std::process::{Command, Stdio};
use std::sync::mpsc;

use serde_json::json;

use super::{CASES, Model, RECORDING, call, diligent, is_judge, say, step, sums};
use crate::project::Run;

const KEY: &str = "sk-0123456789abcdef";

#[test]
#[ignore = "needs Landlock"]
fn a_rate_limit_is_retried_as_the_server_asks() {
    let mut refusals =
        vec!["429 Slow\r\nRetry-After: 0.2", "503 Busy\r\nRetry-After: Sun, 06 Nov 1994 08:49:37 GMT"];
    let model = Model::new(move |request| {
        refusals.pop().map_or_else(|| diligent(request), |status| (status, String::new()))
    });
    model.test(&sums("echo 42"), &[]).exits(0).remarks("again in 0.0 s").remarks("again in 0.2 s");

    let model = Model::new(|_| ("429 Slow\r\nRetry-After: 0", String::new()));
    model.test(&sums(""), &[]).exits(1).prints("0 failed; 1 error");
    let model = Model::new(|_| ("429 Slow\r\nRetry-After: 86400", String::new()));
    model.test(&sums(""), &[]).exits(2).remarks("asks to wait 86400 s");
}

#[test]
#[ignore = "needs Landlock"]
fn a_refused_key_stops_at_once_and_is_not_printed() {
    let project = sums("").file(CASES, r#"[{"id": 1, "prompt": "a"}, {"id": 2, "prompt": "b"}]"#);
    let model =
        Model::new(|_| ("401 No", json!({"error": {"message": format!("Bad key {KEY}")}}).to_string()));
    let run = Run::of(model.command(&project, &[]).env("OPENAI_API_KEY", format!("{KEY}\n")));
    run.exits(2).remarks("Bad key [key]; check `OPENAI_API_KEY`");
    let [request] = &model.requests()[..] else { panic!("it went on") };
    let head = request["head"].as_str().unwrap();
    assert!(
        head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {KEY}")),
        "{head}"
    );
}

#[test]
#[ignore = "needs Landlock"]
fn a_reply_that_was_cut_short_is_an_error_and_is_shown() {
    let reply = json!({"choices": [{"message": {"content": "To begin"}, "finish_reason": "length"}]});
    let model = Model::new(move |_| ("200 OK", reply.to_string()));
    model.test(&sums(""), &[]).exits(1).prints("began: To begin").prints("0 failed; 1 error");
}

#[test]
#[ignore = "needs Landlock"]
fn a_timeout_is_an_error() {
    let (_held, silence) = mpsc::channel::<()>();
    let model = Model::new(move |_| say(&format!("{:?}", silence.recv())));
    model
        .test(&sums(""), &["--request-timeout=1"])
        .exits(1)
        .prints("timed out after 1 s")
        .prints("0 failed; 1 error");
}

#[test]
#[ignore = "needs Landlock"]
fn no_key_reaches_a_recording() {
    let project = sums("echo $TOKEN $1");
    let model = Model::new(|request| match step(request) {
        1 if !is_judge(request) => {
            call("run_skill_script", &json!({"name": "sums", "path": "run.sh", "args": [KEY]}))
        }
        _ => diligent(request),
    });
    Run::of(model.command(&project, &["--record", "--env=TOKEN=first-secret"]).env("OPENAI_API_KEY", KEY))
        .exits(0);
    let recording = project.read(RECORDING);
    assert!(recording.contains("<the value of $TOKEN> [key]") && !recording.contains(KEY), "{recording}");
    project.run(&["test", "--env=TOKEN=second-secret"]).exits(0).prints("1 passed");
}

#[test]
#[ignore = "needs Landlock"]
fn a_run_that_is_terminated_deletes_its_workspaces() {
    // The model keeps silent once the script has run, until this test ends.
    let ((has_run, waiting), (_held, silence)) = (mpsc::channel(), mpsc::channel::<()>());
    let model = Model::new(move |request| {
        if step(request) == 2 {
            has_run.send(()).unwrap();
            let _ = silence.recv();
        }
        diligent(request)
    });
    let (project, temporary) = (sums("echo 42"), tempfile::tempdir().unwrap());
    let mut command = model.command(&project, &[]);
    let mut test =
        command.env("TMPDIR", temporary.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    waiting.recv_timeout(std::time::Duration::from_mins(5)).unwrap();
    let entries = || temporary.path().read_dir().unwrap().count();
    assert_ne!(entries(), 0);
    Run::of(Command::new("sh").args(["-c", "kill $0", &test.id().to_string()])).exits(0);
    assert_eq!((test.wait().unwrap().code(), entries()), (Some(2), 0));
}
