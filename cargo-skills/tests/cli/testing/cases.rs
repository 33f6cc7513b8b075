//! Cases, with a model.

use expect_test::expect;
use serde_json::json;

use super::{CASES, Model, RECORDING, call, diligent, is_judge, load, prompt, say, step, sums};

#[test]
#[ignore = "needs Landlock"]
fn a_case_is_judged_and_compared_with_its_baseline() {
    let model = Model::new(|request| match (is_judge(request), request.to_string()) {
        (true, text) if text.contains("No idea") => say("Fail: it gives up."),
        (true, _) => say("<think>FAIL?</think> **PASS** It does."),
        (false, text) if text.contains("Do sums.") => diligent(request),
        (false, _) => say("No idea."),
    });
    let run = model.test(&sums("echo 42"), &["--baseline"]).exits(0).remarks("2 to 42 model calls");
    expect![[r"
        running 1 test
        test sums::case-1 ... ok, fails without the skill

        sums:
          cases passed: 1 of 1 (95% interval: 21% to 100%)
          cases passed without the skill: 0 of 1 (95% interval: 0% to 79%)
          the skill's effect: +1 passed, +20 tokens (30 against 10)

        test result: ok. 1 passed; 0 failed; 0 errors; 0 ignored
    "]]
    .assert_eq(&run.stdout);
    let requests = model.requests();
    assert!(prompt(&requests[3]).contains(r"stdout:\n42") && prompt(&requests[3]).contains("It says 42."));
    assert!(
        requests
            .iter()
            .map(ToString::to_string)
            .all(|sent| !sent.contains("ANSWER-KEY") && !sent.contains("evals"))
    );
}

#[test]
#[ignore = "needs Landlock"]
fn a_case_that_does_not_pass_says_why_and_is_not_recorded() {
    let judging =
        |reply| Model::new(move |request| if is_judge(request) { say(reply) } else { diligent(request) });
    let cases = [
        (Model::new(|_| say("PASS")), "FAILED", "did not load the skill"),
        (Model::new(|_| load("sums")), "FAILED", "no answer after 4 turns"),
        (judging("FAIL. It says 41."), "FAILED", "assertion: It says 42.\njudge: FAIL. It says 41."),
        (judging("Passable."), "ERROR", "neither PASS nor FAIL: Passable."),
    ];
    let project = sums("echo 42");
    for (model, verdict, reason) in cases {
        model
            .test(&project, &["--record", "--max-turns=4"])
            .exits(1)
            .prints(&format!("case-1 ... {verdict}"))
            .prints(reason);
        assert!(model.requests().len() <= 4 && !project.path(RECORDING).exists());
    }
}

#[test]
#[ignore = "needs Landlock"]
fn files_are_uploaded_for_the_model_and_for_the_replay() {
    let case = json!({"id": "csv", "prompt": "Add.", "files": ["./evals/files/a.csv", "evals/files/more"]});
    let project = sums("")
        .file(CASES, &json!([case]).to_string())
        .file("skills/sums/evals/files/a.csv", "6\n")
        .file("skills/sums/evals/files/more/b.csv", "7\n");
    let model = Model::new(|request| match step(request) {
        0 => load("sums"),
        1 => call("bash", &json!({"command": "cat uploads/a.csv uploads/more/b.csv"})),
        _ => say("13"),
    });
    model.test(&project, &["--record"]).exits(0);
    assert!(prompt(&model.requests()[0]).ends_with("\nuploads/a.csv\nuploads/more/b.csv"));
    project.run(&["test"]).exits(0).prints("case-csv ... ok\n");
    project.file("skills/sums/evals/files/a.csv", "5\n").run(&["test"]).exits(1).prints("-6\n+5\n 7");
}

#[test]
#[ignore = "needs Landlock"]
fn a_hidden_skill_is_invoked_as_its_user_would() {
    let hidden =
        "---\nname: sums\ndescription: Do sums.\ndisable-model-invocation: true\n---\nRun the script.\n";
    let (project, model) = (sums("echo 42").file("skills/sums/SKILL.md", hidden), Model::new(diligent));
    model.test(&project, &["--record"]).exits(0);
    assert!(prompt(&model.requests()[0]).starts_with("Run the script."));
    assert!(project.read(RECORDING).contains("exit code: 0"));
}

#[test]
#[ignore = "needs Landlock"]
fn a_missing_guardrail_stops_only_scripts_that_reach_outside() {
    let guarded = "---\nname: sums\ndescription: Do sums.\ngovernance:\n  guardrails: [audit]\n---\nRun.\n";
    let project = sums("echo 42").file("skills/sums/SKILL.md", guarded).file("out/a", "");
    for (flags, answer) in
        [(&[][..], "exit code: 0"), (&["--allow-write=out"], "lacks the guardrail `audit`")]
    {
        let model = Model::new(diligent);
        model.test(&project, flags).exits(0);
        assert!(model.requests()[2].to_string().contains(answer));
    }
}
