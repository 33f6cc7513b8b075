//! Scripts that hang, fork or flood.

use std::process::Command;
use std::time::Duration;

use skills_runtime::{Scripts, Session, SkillGovernance};
use tokio::time::{self, sleep};

use super::{RUN, command, kit, script, stdout, unconfined, with_tools};
use crate::session::fixture::{Expect, assert_has, open, seconds};

/// Starts a child that would run for long, and tells its id. With an argument, it waits for the child.
const FORKS: &str =
    r#"sleep 600 & echo $! > ../../tmp/id; mv ../../tmp/id ../../outputs; [ -z "$1" ] || wait"#;

const POLL: Duration = Duration::from_millis(10);

async fn child_of(session: &Session) -> String {
    let started = async {
        loop {
            if let Ok(id) = session.workspace().read("outputs/id").await {
                return String::from_utf8(id).unwrap().trim().to_owned();
            }
            sleep(POLL).await;
        }
    };
    time::timeout(seconds(60), started).await.expect("the child never started")
}

fn is_running(id: &str) -> bool {
    if cfg!(target_os = "linux") {
        // A process that nobody has waited for is still listed, as a zombie.
        return std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    }
    Command::new("kill").args(["-0", id]).output().unwrap().status.success()
}

async fn assert_ends(id: &str) {
    let ended = async {
        while is_running(id) {
            sleep(POLL).await;
        }
    };
    time::timeout(seconds(60), ended).await.expect("the child lives on");
}

#[tokio::test]
async fn children_end_when_the_script_exits() {
    let session = unconfined(&[("a.sh", FORKS)]).await;
    assert_eq!(session.ok(RUN, script("a.sh", &[])).await, "exit code: 0");
    assert_ends(&child_of(&session).await).await;
}

#[tokio::test]
async fn children_end_when_the_call_is_dropped() {
    let session = unconfined(&[("a.sh", FORKS)]).await;
    let child = tokio::select! {
        answer = session.call(RUN, script("a.sh", &["wait"])) => panic!("{answer:?}"),
        child = child_of(&session) => child,
    };
    assert_ends(&child).await;
    assert_eq!(stdout(&session.ok("bash", command("echo usable")).await), "usable");
}

#[tokio::test]
async fn children_end_at_the_skills_timeout_or_the_default() {
    let strict = SkillGovernance::new().with_timeout(seconds(90));
    for (governance, answer) in
        [(strict, "timed out after 90s"), (SkillGovernance::new(), "timed out after 60s")]
    {
        let session =
            open(with_tools(kit(&[("a.sh", FORKS)]).governance(governance), Scripts::unconfined())).await;
        let then_pass_time = async {
            let child = child_of(&session).await;
            time::pause();
            child
        };
        let (output, child) = tokio::join!(session.error(RUN, script("a.sh", &["wait"])), then_pass_time);
        time::resume();
        assert_has(&output, answer);
        assert_ends(&child).await;
    }
}

#[tokio::test]
async fn a_process_that_leaves_the_group_does_not_hold_up_the_answer() {
    // With job control, a job has a group of its own. This one keeps the pipes until the workspace is gone.
    let leaves = "set -m; (while [ -e SKILL.md ]; do sleep 0.1; done) & echo $!";
    let session = unconfined(&[("a.bash", leaves)]).await;
    let stray = stdout(&session.ok(RUN, script("a.bash", &[])).await);
    assert!(is_running(&stray));
    drop(session);
    assert_ends(&stray).await;
}

#[tokio::test]
async fn a_flood_is_cut_and_the_script_still_finishes() {
    let floods = "yes \"$(printf '\\377')\" | head -c 20000000; yes | head -c 20000000 >&2; exit 7";
    let answer = unconfined(&[("a.sh", floods)]).await.error(RUN, script("a.sh", &[])).await;
    assert!(answer.starts_with("exit code: 7\n") && answer.len() < 1_000_000, "{} bytes", answer.len());
    assert_has(&answer, "[stdout was truncated");
    assert_has(&answer, "[stderr was truncated");
}
