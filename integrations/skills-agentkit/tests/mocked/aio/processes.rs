//! Scripts that hang or fork.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use skills_agentkit_mock::Mock;
use skills_runtime::{Scripts, Session};
use tokio::time;

use super::{RUN, bash, remote, script, self_hosted, toolkit, with_scripts};
use crate::support::{assert_fails, call, mock, until};

/// Starts a child that would run for long, and tells its id. With a second argument, it waits for the child.
const FORKS: &str = r#"sleep 600 & echo $! > "$1.new"; mv "$1.new" "$1"; [ -z "$2" ] || wait"#;

async fn forking(mock: &Mock, timeout: u64) -> (Session, PathBuf) {
    let scripts = Scripts::remote(self_hosted(mock)).timeout(Duration::from_secs(timeout));
    (with_scripts(scripts, toolkit(&[("a.sh", FORKS)])).await, mock.folder().join("id"))
}

async fn child(file: &Path) -> String {
    until(|| file.exists()).await;
    fs::read_to_string(file).unwrap().trim().to_owned()
}

/// A process that nobody has waited for is still listed, as a zombie.
fn is_running(id: &str) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[tokio::test]
async fn children_end_when_the_script_exits() {
    let mock = mock();
    let (session, file) = forking(&mock, 500).await;
    assert_eq!(call(&session, RUN, script("a.sh", &[file.to_str().unwrap()])).await.unwrap(), "exit code: 0");
    let child = child(&file).await;
    until(|| !is_running(&child)).await;
}

#[tokio::test]
async fn children_end_when_the_call_is_dropped() {
    let mock = mock();
    let (session, file) = forking(&mock, 500).await;
    let child = tokio::select! {
        answer = call(&session, RUN, script("a.sh", &[file.to_str().unwrap(), "wait"])) => panic!("{answer:?}"),
        child = child(&file) => child,
    };
    until(|| !is_running(&child)).await;
    assert_eq!(bash(&session, "echo usable").await, "usable");
}

#[tokio::test]
async fn children_end_at_the_timeout() {
    let mock = mock();
    let (session, file) = forking(&mock, 50).await;
    let then_pass_time = async {
        let child = child(&file).await;
        time::pause();
        time::advance(Duration::from_secs(51)).await;
        time::resume();
        child
    };
    let calling = call(&session, RUN, script("a.sh", &[file.to_str().unwrap(), "wait"]));
    let (answer, child) = tokio::join!(calling, then_pass_time);
    assert_fails(answer, "timed out after 50s");
    until(|| !is_running(&child)).await;
}

#[tokio::test]
async fn a_process_that_leaves_the_group_does_not_hold_up_the_answer() {
    let mock = mock();
    // With job control, a job has a group of its own. This one keeps the pipes until the workspace is gone.
    let leaves = "set -m; (while [ -e SKILL.md ]; do sleep 0.1; done) & echo $!";
    let session = remote(&mock, &[("a.bash", leaves)]).await;
    let answer = call(&session, RUN, script("a.bash", &[])).await.unwrap();
    let stray = answer.strip_prefix("exit code: 0\nstdout:\n").unwrap();
    assert!(is_running(stray));
    drop(session);
    until(|| !is_running(stray)).await;
}
