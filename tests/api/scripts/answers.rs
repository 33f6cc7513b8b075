//! What a model is told of a program's output and files.

use serde_json::json;
use skills_runtime::{SkillGovernance, Verdict};

use super::{RUN, command, kit, local, script, session_of, stdout, time_out_once_made, with_tools};
use crate::session::fixture::{Expect, after, assert_has, open};

#[tokio::test]
async fn a_long_output_keeps_its_start_and_its_end() {
    let answer = session_of(&[]).await.ok("bash", command("seq 200000; echo FAILED")).await;
    assert!(answer.starts_with("exit code: 0\nstdout:\n1\n2\n"));
    assert!(answer.ends_with("\n200000\nFAILED") && answer.len() < 33 << 10);
    assert_has(&answer, "[stdout was truncated");
}

#[tokio::test]
async fn the_limit_is_for_both_streams_and_one_gets_what_the_other_leaves() {
    let session = open(with_tools(kit(&[]), local().output_limit(12))).await;
    let cut = |name| format!("\n[{name} was truncated here; its end follows.]\n");
    for (out, err, expected) in [
        ("abcdefghijkl", "", "stdout:\nabcdefghijkl".to_owned()),
        ("abcdefghijklm", "", format!("stdout:\nabcdef{}hijklm", cut("stdout"))),
        ("abcdefghijklm", "12", format!("stdout:\nabcde{}ijklm\nstderr:\n12", cut("stdout"))),
        ("abcdefg", "1234567", format!("stdout:\nabc{}efg\nstderr:\n123{}567", cut("stdout"), cut("stderr"))),
        ("a日本語日本語日本語日本語b", "", format!("stdout:\na日{}語b", cut("stdout"))),
    ] {
        let answer = session.ok("bash", command(&format!("printf '{out}'; printf '{err}' >&2"))).await;
        assert_eq!(answer, format!("exit code: 0\n{expected}"));
    }
}

#[tokio::test]
async fn a_timeout_gives_what_was_written_until_then_within_the_token_limit() {
    // It waits until the server has emptied both pipes, since the clock then jumps to the timeout.
    let hangs = "echo early; seq 1000 >&2; touch ../../outputs/a
        while read -t 0 < /dev/fd/1 || read -t 0 < /dev/fd/3; do sleep 0.01; done 3>&2 2> /dev/null
        touch ../../tmp/hung; sleep 600";
    let capped = SkillGovernance::new().with_max_result_tokens(20);
    for (limits, end) in [(SkillGovernance::new(), "`outputs/a`"), (capped, "bytes shown]")] {
        let session = open(with_tools(kit(&[("a.sh", hangs)]).governance(limits), local())).await;
        let then_pass_time = time_out_once_made(&session, "tmp/hung");
        let (output, ()) = tokio::join!(session.call(RUN, script("a.sh", &[])), then_pass_time);
        let output = output.unwrap();
        assert_has(output.text(), "timed out after 60s");
        assert_has(output.text(), "changes data\nstdout:\nearly\nstderr:\n1\n");
        assert_has(output.text(), "\n999\n1000\nfiles made");
        assert!(output.is_error() && output.text().ends_with(end), "{output}");
        assert!(output.files().eq(["outputs/a"]));
    }
}

#[tokio::test]
#[ignore = "needs Python"]
async fn a_timeout_keeps_what_python_printed_whatever_started_it() {
    let hangs = "import fcntl, os, termios, time\nprint('early')\n\
        while any(fcntl.ioctl(1, termios.FIONREAD, bytes(4))): time.sleep(0.01)\n\
        open(os.environ['TMPDIR'] + '/hung', 'w')\ntime.sleep(600)";
    for (tool, arguments) in [(RUN, script("a.sh", &[])), ("bash", command("cd skills/kit; sh a.sh"))] {
        let session = session_of(&[("a.sh", "python3 hangs.py"), ("hangs.py", hangs)]).await;
        session.activate("kit").await.unwrap();
        let then_pass_time = time_out_once_made(&session, "tmp/hung");
        let (answer, ()) = tokio::join!(session.error(tool, arguments), then_pass_time);
        assert_has(&answer, "timed out after 60s");
        assert_has(&answer, "stdout:\nearly");
    }
}

#[tokio::test]
async fn an_answer_over_the_token_limit_keeps_its_end() {
    let fails = "seq 1000; echo FAILED >&2; exit 1";
    let capped = SkillGovernance::new().with_max_result_tokens(50);
    let session =
        open(with_tools(kit(&[("a.sh", fails)]).allowed_tool("bash").governance(capped), local())).await;
    for (tool, arguments) in [(RUN, script("a.sh", &[])), ("bash", command(fails))] {
        let answer = session.error(tool, arguments).await;
        assert!(answer.starts_with("exit code: 1\nstdout:\n1\n2\n"), "{answer}");
        for part in ["\n[...]\n", "\n1000\nstderr:\nFAILED\n", "\n[truncated: 200 of "] {
            assert_has(&answer, part);
        }
    }
}

#[tokio::test]
async fn the_files_that_a_call_made_or_changed_are_listed() {
    let session = session_of(&[]).await;
    session.ok("bash", command("touch outputs/same outputs/changed")).await;
    let line = "mkdir outputs/d; touch outputs/d/new tmp/other; echo x > outputs/changed; exit 1";
    let output = session.call("bash", command(line)).await.unwrap();
    assert_eq!(output.text(), "exit code: 1\nfiles made: `outputs/changed`, `outputs/d/new`");
    assert_eq!(output.files().collect::<Vec<_>>(), ["outputs/changed", "outputs/d/new"]);

    let many = session.call("bash", command("cd outputs; seq 30 | xargs touch")).await.unwrap();
    assert!(many.text().ends_with(", and 10 more") && many.files().len() == 30);
    for (path, count) in [("./outputs/a", 1), ("uploads/a", 0)] {
        let output = session.call("write_file", json!({"path": path, "content": ""})).await.unwrap();
        assert_eq!(output.files().len(), count);
    }
    assert_eq!(stdout(&session.ok("bash", command("echo none")).await), "none");
}

#[tokio::test]
async fn a_guardrail_that_replaces_the_answer_drops_its_files() {
    let session =
        open(with_tools(kit(&[]), local()).guardrail_for_all(after("hide", Verdict::replace("x")))).await;
    assert_eq!(session.call("bash", command("touch outputs/a")).await.unwrap().files().len(), 0);
}
