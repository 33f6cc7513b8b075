//! The limits on memory, processes and disk, under either sandbox. Each program here asks for a bounded amount.

use serde_json::json;
use skills_runtime::{Scripts, Session};

use super::processes::Mark;
use super::{command, kit, sandboxes, stdout, with_tools};
use crate::session::fixture::{Expect, assert_has, open};

const MIB: u64 = 1 << 20;

async fn shell(scripts: Scripts) -> Session {
    open(with_tools(kit(&[]), scripts)).await
}

/// Runs `code`, and then waits for longer than the call's timeout.
fn python(code: &str) -> String {
    format!("python3 -c 'import mmap, os, tempfile, threading, time\n{code}\ntime.sleep(600)'")
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn memory_counts_for_the_whole_call_wherever_it_is_held() {
    for scripts in sandboxes() {
        let session = shell(scripts.max_memory(64 * MIB)).await;
        for line in [
            python("x = b\"1\" * (100 << 20)"),
            format!("for _ in 1 2 3; do (setsid {} &); done; sleep 600", python("x = b\"1\" * (30 << 20)")),
            python("m = mmap.mmap(-1, 100 << 20)\nfor _ in range(100): m.write(bytes(1 << 20))"),
            python("f = os.memfd_create(\"f\")\nfor _ in range(100): os.write(f, bytes(1 << 20))"),
        ] {
            let answer = session.error("bash", command(&format!("echo early; {line}"))).await;
            assert_has(&answer, "early\n[The call failed: it went over the memory limit of 64 MiB.]");
        }
        // Pages that processes share count once, and those that are only reserved do not count.
        let shares = "python3 -c 'import mmap, os, time; m = mmap.mmap(-1, 1 << 30); x = b\"1\" * (30 << 20)\n\
            os.fork(); os.fork(); time.sleep(0.3); os._exit(0)'";
        session.ok("bash", command(shares)).await;
        // Until its program starts, a child runs in its parent's memory. The pipe holds this one at that point.
        let spawns = "mkfifo pipe; python3 -c 'import os; x = b\"1\" * (40 << 20)\n\
            os.system(\"(sleep 0.3; : > pipe) &\")\n\
            os.posix_spawn(\"/bin/true\", [\"true\"], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, \"pipe\", 0, 0)])'";
        session.ok("bash", command(spawns)).await;
    }
    let session = shell(Scripts::isolated().max_memory(8 * MIB)).await;
    for folder in ["/dev/shm", "/var/tmp"] {
        let line = format!("head -c 20M /dev/zero > {folder}/f; sleep 600");
        assert_has(&session.error("bash", command(&line)).await, "memory limit");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn too_many_processes_or_threads_end_the_call() {
    for scripts in sandboxes() {
        let (session, mark) = (shell(scripts.max_processes(10)).await, Mark::new("many"));
        session.ok("bash", command("for _ in 1 2 3 4 5; do sleep 0.2 & done; wait")).await;
        for line in [
            format!("for _ in $(seq 20); do (exec -a {} sleep 600 &); done; sleep 600", mark.0),
            python("for _ in range(100): threading.Thread(target=time.sleep, args=[600]).start()"),
        ] {
            assert_has(&session.error("bash", command(&line)).await, "the limit of 10 processes");
        }
        mark.assert_ends().await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Landlock and Python"]
async fn a_full_workspace_ends_the_call_and_can_be_tidied() {
    const FULL: &str = "disk limit of 2 MiB";
    for scripts in sandboxes() {
        let session = shell(scripts.max_disk(2 * MIB)).await;
        for line in [
            "head -c 3M /dev/zero > tmp/f",
            "mkdir tmp/d; exec > tmp/d/f; chmod 0 tmp/d; head -c 3M /dev/zero; sleep 600",
            "cd tmp; seq 600 | xargs touch",
        ] {
            assert_has(&session.error("bash", command(line)).await, FULL);
            assert_has(&session.error("bash", command("echo more > outputs/f")).await, FULL);
            assert_has(&session.error("write_file", json!({"path": "g", "content": "more"})).await, FULL);
            assert_eq!(stdout(&session.ok("bash", command("sleep 0.1; wc -c < outputs/f")).await), "0");
            session.ok("bash", command("rm -r tmp outputs/f")).await;
            session.ok("bash", command("echo more > g && rm g")).await;
        }
        // A file counts once, whether it has two names or has just lost its last.
        let once = "head -c 1500K /dev/zero > a; ln a b; exec 3< a; sleep 0.1; rm a b; sleep 0.1";
        session.ok("bash", command(once)).await;
        let unnamed = python("f = tempfile.TemporaryFile(); f.write(bytes(3 << 20))");
        assert_has(&session.error("bash", command(&unnamed)).await, FULL);
        assert_has(&session.workspace().upload("a", vec![0; 3 << 20]).await.unwrap_err().to_string(), FULL);
    }
}

#[test]
fn a_limit_that_nothing_would_enforce_fails_the_build() {
    let error = with_tools(kit(&[]), Scripts::unconfined().max_memory(MIB)).build().unwrap_err();
    assert_has(&error.to_string(), "take a sandbox");
}
