//! Queries, which measure when a skill is loaded.

use expect_test::expect;
use serde_json::json;

use super::{Model, call, load, prompt, say, step};
use crate::project::Project;

const QUERIES: &str = r#"[
  {"query": "add", "should_trigger": true},
  {"query": "count", "should_trigger": true},
  {"query": "sing", "should_trigger": false}
]"#;

fn project() -> Project {
    Project::new()
        .skill("sums", "Do sums.", "Add.")
        .skill("tally", "Count.", "Tally.")
        .file("skills/sums/evals/eval_queries.json", QUERIES)
        .file("skills/tally/evals/eval_queries.json", QUERIES)
}

#[test]
#[ignore = "needs Landlock"]
fn a_skill_may_be_loaded_after_other_calls_and_a_rival_is_named() {
    let model = Model::new(|request| match (prompt(request), step(request)) {
        ("add", 0) => call("list_skills", &json!({})),
        ("add", 1) => load("sums"),
        ("count", 0) => load("tally"),
        _ => say("Done."),
    });
    let run = model.test(&project(), &["--skill=sums"]).exits(1).remarks("9 to 45 model calls");
    expect![[r#"
        running 3 tests
        test sums::query-1 ... ok, loaded in 3 of 3 runs
        test sums::query-2 ... FAILED, loaded in 0 of 3 runs, `tally` instead in 3
        test sums::query-3 ... ok, loaded in 0 of 3 runs

        ---- sums::query-2 (skills/sums/evals/eval_queries.json:3) ----
        the skill should be loaded for: count
        call: load_skill {"name":"tally"} -> Tally.
        answer: Done.

        sums:
          loaded when it should be: 3 of 6 (95% interval: 19% to 81%)
          loaded when it should not be: 0 of 3 (95% interval: 0% to 56%)

        test result: FAILED. 2 passed; 1 failed; 0 errors; 0 ignored
    "#]]
    .assert_eq(&run.stdout);
    assert_eq!(model.requests().len(), 15);
}

#[test]
#[ignore = "needs Landlock"]
fn an_error_is_no_miss_and_programs_can_read_the_results() {
    let model = Model::new(|request| match prompt(request) {
        "add" => load("sums"),
        "count" => {
            ("400 Bad Request", json!({"error": {"message": "Too long.\n::stop-commands::x"}}).to_string())
        }
        _ => say("La."),
    });
    let report =
        model.test(&project(), &["--skill=sums", "--format=json"]).exits(1).remarks("running 3").json();
    assert_eq!(crate::project::each(&report["tests"], "verdict"), ["passed", "error", "passed"]);
    let rate = &report["rates"][0]["should_trigger"];
    assert_eq!((&rate["count"], &rate["of"]), (&json!(3), &json!(3)));

    let run = model.test(&project(), &["--skill=sums", "--format=github"]).exits(1);
    let commands: Vec<_> = run.stdout.lines().filter(|line| line.starts_with("::")).collect();
    let expected = "::error file=skills/sums/evals/eval_queries.json,line=3,title=sums%3A%3Aquery-2::\
        the server answered 400 Bad Request: Too long.%0A::stop-commands::x";
    assert_eq!(commands, [expected]);
}

#[test]
fn a_misspelt_filter_is_refused() {
    project().run(&["test", "--skill=taly"]).exits(2).remarks("try `tally`");
}
