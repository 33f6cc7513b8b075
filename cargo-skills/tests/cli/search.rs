//! `search`.

use expect_test::expect;
use serde_json::json;

use crate::project::{Project, each, mixed};

fn library() -> Project {
    Project::new()
        .skill("accounts", "Close the books.", "List each refund.")
        .skill("billing", "Refund a charge.", "Find the invoice first.")
        .skill("weather", "Forecast rain.", "Look up.")
}

#[test]
fn the_best_match_comes_first() {
    let project = library();
    expect![[r"
        NAME      DESCRIPTION
        billing   Refund a charge.
        accounts  Close the books.
    "]]
    .assert_eq(&project.run(&["search", "skills", "refund my charge"]).exits(0).stdout);

    let found = project.run(&["search", "skills", "refund my charge", "--format", "json"]).exits(0).json();
    assert_eq!(each(&found, "name"), ["billing", "accounts"]);
    assert_eq!(found[0], json!({"name": "billing", "description": "Refund a charge."}));
}

#[test]
fn flags_go_anywhere_and_the_query_needs_no_quotes() {
    let run = library().run(&["search", "--format", "json", "skills", "-n", "1", "my", "refund"]).exits(0);
    assert_eq!(each(&run.json(), "name"), ["billing"]);
}

#[test]
fn no_match_is_no_failure() {
    let project = library();
    assert_eq!(project.run(&["search", "skills", "zebra"]).exits(0).remarks("no match among 3").stdout, "");
    assert_eq!(project.run(&["search", "skills", "", "--format", "json"]).exits(0).json(), json!([]));
}

#[test]
fn the_flags_of_check_say_what_is_searched() {
    let project = mixed();
    let search =
        |flags: &[&str]| project.run(&[&["search", "skills", "rain", "--format=json"], flags].concat());
    assert_eq!(each(&search(&[]).exits(0).remarks("[name-mismatch]").json(), "name"), ["wether"]);
    assert_eq!(search(&["--deny", "name-mismatch"]).exits(0).remarks("left out `wether`").json(), json!([]));
    for flag in [["--exclude", "weather"], ["--include", "billing"], ["--allow", "name-mismatch"]] {
        assert_eq!(search(&flag).exits(0).stderr, "");
    }
}

#[test]
fn no_resource_is_read() {
    let project = library().file("skills/billing/key.pem", "-----BEGIN PRIVATE KEY-----\n");
    let run = project.run(&["search", "skills", "charge", "--deny", "secret-file", "--format=json"]).exits(0);
    assert_eq!((each(&run.json(), "name"), run.stderr.as_str()), (vec!["billing"], ""));
}
