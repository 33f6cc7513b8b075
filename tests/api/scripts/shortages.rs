//! A machine that is short of disk or descriptors. Each test starts itself again on such a one.

use std::process::Command;
use std::{env, thread};

use serde_json::json;
use skills_runtime::Context;
use tokio::task::JoinSet;

use super::again::assert_passes;
use super::{RUN, SANDBOX, command, kit, local, script, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open};

const IS_LIMITED: &str = "SKILLS_TEST_LIMITED";

/// Gives true in the process that `wrapper` starts. In the first, it runs this test that way in each sandbox.
fn is_inside(wrapper: &[&str], sandboxes: &[&str]) -> bool {
    if env::var_os(IS_LIMITED).is_some() {
        return true;
    }
    for sandbox in sandboxes {
        let mut command = Command::new(wrapper[0]);
        command
            .args(&wrapper[1..])
            .arg(env::current_exe().unwrap())
            .env(IS_LIMITED, "")
            .env(SANDBOX, sandbox);
        assert_passes(command.args(["--ignored", "--exact", thread::current().name().unwrap()]));
    }
    false
}

/// Mounts one megabyte at `/mnt`.
fn has_small_disk() -> bool {
    let wrapper = ["bwrap", "--unshare-user", "--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", "/mnt"];
    is_inside(&wrapper, &["unconfined", "isolated"])
}

const FILL: &str = "cat /dev/zero > tmp/full; true";

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn on_a_full_disk_a_file_stays_as_it_was() {
    if !has_small_disk() {
        return;
    }
    let session = open(with_tools(kit(&[]), local().workspaces_in("/mnt"))).await;
    session.workspace().write("outputs/a", "short text").await.unwrap();
    session.ok("bash", command(FILL)).await;
    let long = "long".repeat(10_000);
    for (tool, arguments) in [
        ("edit_file", json!({"path": "outputs/a", "old_string": "short", "new_string": long})),
        ("write_file", json!({"path": "outputs/a", "content": long})),
        ("write_file", json!({"path": "outputs/new", "content": long})),
    ] {
        assert_has(&session.error(tool, arguments).await, "No space left");
        assert_eq!(session.workspace().read("outputs/a").await.unwrap(), b"short text");
        assert_eq!(session.workspace().outputs().await.unwrap(), ["outputs/a"]);
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn on_a_full_disk_bash_can_make_room_for_a_skill() {
    if !has_small_disk() {
        return;
    }
    let session = open(with_tools(kit(&[("a.sh", "echo ran")]), local().keep_workspaces_in("/mnt"))).await;
    session.ok("bash", command(FILL)).await;
    assert_has(&session.error(RUN, script("a.sh", &[])).await, "No space left");
    assert_has(&session.ok("read_file", json!({"path": "tmp"})).await, "tmp/full");
    assert_has(&session.ok("bash", command("rm tmp/full")).await, "could not be written: `skills/kit`");
    assert_eq!(stdout(&session.ok(RUN, script("a.sh", &[])).await), "ran");
}

#[tokio::test]
#[ignore = "needs bubblewrap and Landlock"]
async fn scripts_wait_their_turn_for_descriptors() {
    if !is_inside(&["sh", "-c", "ulimit -n 256; exec \"$@\"", "sh"], &["landlock", "isolated"]) {
        return;
    }
    let runtime = with_tools(kit(&[("a.sh", "sleep 0.5; echo ran")]), local()).build().unwrap();
    let mut calls = JoinSet::new();
    for _ in 0..64 {
        let session = runtime.session(Context::new()).await;
        calls.spawn(async move { (session.call(RUN, script("a.sh", &[])).await.unwrap(), session) });
    }
    for (output, _) in calls.join_all().await {
        assert_eq!(stdout(output.text()), "ran");
    }
}
