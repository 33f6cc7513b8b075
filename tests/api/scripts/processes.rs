//! Scripts that hang, fork or flood.

use std::process::Command;
use std::{fs, process};

use serde_json::Value;
use skills_runtime::{Scripts, SkillGovernance};
use tokio::time;

use super::{
    RUN, command, kit, local, script, session_of, stdout, time_out_once_made, until, until_made, with_tools,
};
use crate::session::fixture::{Expect, assert_has, open, seconds};

/// Starts a child with its first argument in its command line. With a second argument, it waits for the child.
const FORKS: &str = r#"sh -c 'touch ../../tmp/started; sleep 600; :' "$1" &
    until [ -e ../../tmp/started ]; do sleep 0.01; done; [ -z "$2" ] || wait"#;

/// A word by which to find one test's processes. An isolated one has ids that mean nothing outside.
pub(super) struct Mark(pub(super) String);

impl Mark {
    pub(super) fn new(test: &str) -> Self {
        Self(format!("mark-{}-{test}", process::id()))
    }

    fn forking(&self, then: &str) -> Value {
        script("a.sh", &[&self.0, then])
    }

    pub(super) fn is_running(&self) -> bool {
        let has_mark = |line: &[u8]| String::from_utf8_lossy(line).contains(&self.0);
        match fs::read_dir("/proc") {
            Ok(all) => all
                .flatten()
                .any(|one| fs::read(one.path().join("cmdline")).is_ok_and(|line| has_mark(&line))),
            Err(_) => {
                has_mark(&Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout)
            }
        }
    }

    pub(super) async fn assert_ends(&self) {
        until("the processes have ended", async || !self.is_running()).await;
    }
}

#[tokio::test]
async fn children_end_when_the_script_exits() {
    let (session, mark) = (session_of(&[("a.sh", FORKS)]).await, Mark::new("exits"));
    assert_eq!(session.ok(RUN, mark.forking("")).await, "exit code: 0");
    mark.assert_ends().await;
}

#[tokio::test]
async fn children_end_when_the_call_is_dropped() {
    let (session, mark) = (session_of(&[("a.sh", FORKS)]).await, Mark::new("dropped"));
    tokio::select! {
        answer = session.call(RUN, mark.forking("wait")) => panic!("{answer:?}"),
        () = async { until_made(&session, "tmp/started").await; assert!(mark.is_running()) } => {}
    }
    mark.assert_ends().await;
    assert_eq!(stdout(&session.ok("bash", command("echo usable")).await), "usable");
}

#[tokio::test]
async fn nothing_is_left_of_a_call_that_is_dropped_as_it_starts() {
    let (session, mark) = (session_of(&[("a.sh", FORKS)]).await, Mark::new("starts"));
    for millis in 0..30 {
        let call = session.call(RUN, mark.forking("wait"));
        time::timeout(time::Duration::from_millis(millis), call).await.unwrap_err();
    }
    mark.assert_ends().await;
}

#[tokio::test]
async fn children_end_at_the_skills_timeout_or_the_default() {
    let (strict, mark) = (SkillGovernance::new().with_timeout(seconds(90)), Mark::new("timeout"));
    for (governance, answer) in
        [(strict, "timed out after 90s"), (SkillGovernance::new(), "timed out after 60s")]
    {
        let session = open(with_tools(kit(&[("a.sh", FORKS)]).governance(governance), local())).await;
        let then_pass_time = time_out_once_made(&session, "tmp/started");
        let (output, ()) = tokio::join!(session.error(RUN, mark.forking("wait")), then_pass_time);
        assert_has(&output, answer);
        mark.assert_ends().await;
    }
}

#[tokio::test]
async fn a_process_that_leaves_the_group_does_not_hold_up_the_answer() {
    // With job control, a job has a group of its own. This one keeps the pipes until the workspace is gone.
    let leaves = "set -m; (while [ -e SKILL.md ]; do sleep 0.1; done) & echo left";
    let session = open(with_tools(kit(&[("a.bash", leaves)]), Scripts::unconfined())).await;
    let mark = Mark::new("leaves");
    assert_eq!(stdout(&session.ok(RUN, script("a.bash", &[&mark.0])).await), "left");
    assert!(mark.is_running());
    drop(session);
    mark.assert_ends().await;
}

#[tokio::test]
async fn a_flood_is_cut_and_the_script_still_finishes() {
    let floods = "yes \"$(printf '\\377')\" | head -c 20000000; yes | head -c 20000000 >&2; exit 7";
    let answer = session_of(&[("a.sh", floods)]).await.error(RUN, script("a.sh", &[])).await;
    assert!(answer.starts_with("exit code: 7\n") && answer.len() < 33 << 10, "{} bytes", answer.len());
    assert_has(&answer, "[stdout was truncated");
    assert_has(&answer, "[stderr was truncated");
}
