//! `--record`, and the replay.

use std::fs;

use expect_test::expect;
use serde_json::json;

use super::{CASES, Model, RECORDING, call, diligent, is_judge, say, step, sums};
use crate::project::Project;

fn recorded(script: &str) -> Project {
    let project = sums(script);
    Model::new(diligent).test(&project, &["--record"]).exits(0).prints("ok, recorded");
    project
}

#[test]
#[ignore = "needs Landlock"]
fn a_replay_shows_what_has_changed() {
    sums("").run(&["test"]).exits(0).prints("case-1 ... ignored, no recording");
    let project = recorded("echo 42; pwd; echo a > outputs/a.txt");
    project.run(&["test", "--sandbox=landlock"]).exits(0).prints("case-1 ... ok\n");

    let project =
        project.skill("sums", "Do sums.", "New words.").file(CASES, r#"[{"id": 1, "prompt": "Other."}]"#);
    project.run(&["test"]).exits(0).prints("ok, older than its instructions, older than its case");

    let project = project.file("skills/sums/run.sh", "echo 42; pwd; echo b > outputs/a.txt");
    project.run(&["test"]).exits(1).prints("+[outputs/a.txt has the SHA-256");

    let project = project.file("skills/sums/run.sh", "echo 48; pwd; echo a > outputs/a.txt");
    expect![[r#"
        running 1 test
        test sums::case-1 ... FAILED, older than its case

        ---- sums::case-1 (skills/sums/evals/recordings/1.json) ----
        run_skill_script {"name":"sums","path":"run.sh"}
        --- recorded
        +++ now
        @@ -1,6 +1,6 @@
         exit code: 0
         stdout:
        -42
        +48
         /session/workspace/skills/sums
         files made: `outputs/a.txt`
         [outputs/a.txt has the SHA-256 87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7]

        test result: FAILED. 0 passed; 1 failed; 0 errors; 0 ignored
    "#]]
    .assert_eq(&project.run(&["test"]).exits(1).stdout);
}

#[test]
#[ignore = "needs Landlock"]
fn of_an_answer_that_varies_only_the_exit_code_and_the_files_count() {
    let project = recorded("date +%F; date -u +%s > outputs/a.txt");
    let runs = |script, code| {
        fs::write(project.path("skills/sums/run.sh"), script).unwrap();
        project.run(&["test"]).exits(code);
    };
    project.run(&["test"]).exits(0).prints("ok, an answer varies, so its text is not compared");
    runs("echo other; echo other > outputs/a.txt", 0);
    runs("echo other > outputs/a.txt; exit 3", 1);
    runs("echo other", 1);

    let project = sums("touch outputs/$(date +%s)");
    Model::new(diligent)
        .test(&project, &["--record"])
        .exits(1)
        .prints("is not recorded, since a replay differs");
    assert!(!project.path(RECORDING).exists());
}

#[test]
#[ignore = "needs Landlock"]
fn a_slip_of_the_model_is_left_out_and_a_tool_of_the_program_is_kept() {
    let skill = "---\nname: sums\ndescription: Do sums.\nallowed-tools: file_result\n---\nRun.\n";
    let project = sums("echo 42").file("skills/sums/SKILL.md", skill);
    let model = Model::new(|request| match step(request) {
        2 => call("run_skill_script", &json!({"name": "sums", "path": "none.sh"})),
        3 => call("file_result", &json!({"sum": 42})),
        4 if !is_judge(request) => say("42"),
        _ => diligent(request),
    });
    model.test(&project, &["--record"]).exits(0);
    let recording: serde_json::Value = serde_json::from_str(&project.read(RECORDING)).unwrap();
    let expected = json!([
        {"tool": "load_skill", "arguments": {"name": "sums"}},
        {"tool": "run_skill_script", "arguments": {"name": "sums", "path": "run.sh"}, "answer": ["exit code: 0", "stdout:", "42"]},
        {"tool": "file_result", "arguments": {"sum": 42}},
    ]);
    assert_eq!(recording["calls"], expected);
    project.run(&["test"]).exits(0).prints("ok, without `file_result`");
}

#[test]
#[ignore = "needs bubblewrap and curl"]
fn no_replay_reaches_a_host() {
    let host = Model::new(|_| ("200 OK", "private".to_owned()));
    let script = format!("curl -s http://{}/", host.address);
    let manifest = format!("[sources.own]\npath = 'skills'\n[skills.sums]\nhosts = ['{}']\n", host.address);
    let project = sums(&script).file("skills.toml", &manifest);
    Model::new(diligent).test(&project, &["--record"]).exits(0).remarks("Granting");
    assert!(!project.read(RECORDING).contains("private"));
    project.run(&["test"]).exits(0).prints("ignored, not replayed");

    // These were recorded before the script could reach anything.
    let project = recorded("echo 42").file("skills/sums/run.sh", &script);
    project.run(&["test", "--allow-network"]).exits(0).prints("ignored, not replayed");
    project.file("skills.toml", &manifest).run(&["test"]).exits(0).prints("ignored, not replayed");
    assert_eq!(host.requests().len(), 1);
}

#[test]
#[ignore = "needs Landlock"]
fn a_vendored_skill_has_its_tests_locked_and_is_never_recorded() {
    let project = Project::new();
    let files = [
        ("sums/SKILL.md", "---\nname: sums\ndescription: Do sums.\n---\nRun.\n"),
        ("sums/run.sh", "echo 42"),
        ("sums/evals/evals.json", r#"[{"id": 1, "prompt": "Six sevens?"}]"#),
        ("sums/evals/eval_queries.json", "{"),
    ];
    crate::vendor::archive(&project.path("lib.skill"), &files);
    project.run(&["add", "./lib.skill"]).exits(0);
    assert!(project.read("skills.lock").contains("sums/evals/evals.json"));
    let run = Model::new(diligent).test(&project, &["--record"]).exits(0);
    run.prints("ok, not recorded: the skill is a vendored copy")
        .remarks("eval_queries.json:1:1 is passed over");
    project.run(&["check"]).exits(0);
}
