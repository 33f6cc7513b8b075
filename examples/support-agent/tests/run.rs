//! Runs the example as a user would.

use std::process::{Command, Output};

use expect_test::expect;

fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_support-agent")).args(arguments).output().unwrap()
}

#[test]
fn the_script_shows_activation_a_timeout_a_rejection_and_an_approval() {
    let output = run(&[]);
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let (before, after) = text.split_once("waits for the approval ").unwrap();
    let (_random_id, after) = after.split_once(',').unwrap();
    expect![[r#"
        No server is named, so the model is a script. The tools and their limits are real.

        customer: What is invoice 1042 for?
          skill activated: billing
          call: lookup_invoice {"number":1042}
          result: {"number":1042,"item":"Extra storage","total":"12.00 USD","status":"paid"}
        agent: It is 12.00 for extra storage, and it is paid.

        customer: How long have refunds taken in old tickets?
          skill activated: research
          call: search_archive {"query":"refund"}
          error: `search_archive` timed out after 500ms; its outcome is unknown, so check before you repeat anything that changes data
          call: search_help {"query":"refund"}
          result: ["Refunds: a refund reaches the card that paid within five working days."]
        agent: The archive did not answer, but the article Refunds says five working days.

        customer: Please refund invoice 1042 to my card 4242 4242 4242 4242. I ordered it by mistake.
          call: issue_refund {"number":1042,"reason":"to 4242 4242 4242 4242"}
          error: the arguments hold a card number; call again without it
          call: issue_refund {"number":1042,"reason":"ordered by mistake"}
          error: this call has not run; it waits for the approval ID, so do not repeat it
          approval needed: money leaves the company; the conversation is saved as JSON
          resumed from the snapshot
          audit: clerk-7 approves `issue_refund`
          result: refunded 12.00 USD of invoice 1042 (ordered by mistake)
        agent: I have refunded 12.00 to the card that paid.
    "#]].assert_eq(&format!("{before}waits for the approval ID,{after}"));
}

#[test]
fn a_wrong_call_gets_the_usage() {
    let output = run(&["--help"]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("usage: support-agent [BASE_URL MODEL]"));
}
