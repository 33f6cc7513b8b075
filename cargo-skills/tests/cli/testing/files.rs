//! Test files as people write them.

use super::{CASES, sums};
use crate::project::Project;

#[test]
fn a_malformed_file_is_reported_with_its_place() {
    let case = |rest: &str| format!("{{\"evals\": [\n{{\"id\": 1, \"prompt\": \"a\"}},\n{rest}\n]}}");
    let cases = [
        (String::new(), "EOF while parsing a value", ":1:1"),
        (case(""), "trailing comma", ":4:1"),
        (case(r#"{"id": 2}"#), "missing field `prompt`", ":3:9"),
        (case(r#"{"id": 2, "prompt": "a", "assertions": "b"}"#), "expected a sequence", ":3:42"),
        (case(r#"{"id": "1", "prompt": "a"}"#), "an earlier case has the id `1`", ":3"),
        (case(r#"{"id": "../x", "prompt": "a"}"#), "the id `../x` is not", ":3"),
        (case(r#"{"id": 2, "prompt": "a", "assertion": ["b"]}"#), "write `assertions`", ":3"),
        (case(r#"{"id": 2, "prompt": " "}"#), "the prompt is empty", ":3"),
        (case(r#"{"id": 2, "prompt": "a", "files": ["../../mine.txt"]}"#), "no file `../../mine.txt`", ":3"),
    ];
    for (text, message, place) in cases {
        let project = sums("").file(CASES, &text).file("mine.txt", "");
        project.run(&["test"]).exits(1).prints(message).prints(&format!("\n --> {CASES}{place}\n"));
        project.run(&["check"]).exits(0);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_byte_order_mark_and_other_tools_fields_change_nothing() {
    let text = "\u{feff}{\r\n\"evals\": [{\"id\": 0, \"eval_name\": \"x\", \"prompt\": \"a\", \"expectations\": [\"b\"], \"files\": null}]}\r\n";
    sums("").file(CASES, text).run(&["test"]).exits(0).prints("sums::case-0 ... ignored");
}

#[test]
#[ignore = "needs Landlock"]
fn a_new_skill_and_our_own_have_tests() {
    let project = Project::new();
    project.run(&["new", "notes"]).exits(0);
    project.run(&["test"]).exits(0).prints("notes::case-1 ... ignored, no recording");
    let run = project.run(&["test", concat!(env!("CARGO_MANIFEST_DIR"), "/skills")]).exits(0);
    run.prints("writing-skills::case-1").prints("writing-skills::queries");
}

#[test]
fn a_skill_that_counts_on_a_file_in_evals_is_told() {
    let project = sums("").skill("sums", "Do sums.", "See [this](evals/evals.json).");
    project.run(&["check"]).exits(1).prints("[broken-link]").prints("`evals` holds tests");
    let project = project.skill("sums", "Do sums.", "Read `evals/evals.json`, not `evals/other.json`.");
    project.run(&["check"]).exits(0).prints("`evals` holds tests").prints("1 warning");
    let project = project.skill("other", "Be other.", "See [this](../sums/evals/evals.json).");
    project.run(&["check"]).exits(1).prints("[broken-link]");
}
