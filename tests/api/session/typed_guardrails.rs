//! `#[guardrail(input, tool = ..)]`. What must not compile is in `tests/compile`.

use serde_json::json;
use skills_runtime::{Context, ToolCall, Verdict, guardrail};

use super::fixture::{Expect, assert_has, before, note, open, probe, runtime};
use crate::support::skill;

mod office {
    /// Pay an amount back.
    #[skills_runtime::tool]
    pub(super) fn refund(
        invoice: &str,
        #[serde(default, rename = "amount")] cents: u32,
    ) -> Result<String, String> {
        if invoice.is_empty() { Err("no invoice".to_owned()) } else { Ok(format!("{cents} of {invoice}")) }
    }
}

#[guardrail(input, tool = office::refund)]
fn large_refunds(cents: u32) -> Verdict {
    if cents < 10_000 { Verdict::allow() } else { Verdict::ask("a large refund") }
}

#[guardrail(input, tool = office::refund)]
async fn audit(cents: u32, context: &Context, invoice: &str, call: &ToolCall) -> Verdict {
    tokio::task::yield_now().await;
    note(context, &format!("{} {invoice} {cents}", call.tool()));
    Verdict::allow()
}

#[tokio::test]
async fn it_gets_its_tools_parameters_and_runs_for_no_other_tool() {
    let builder = runtime([]).tool(office::refund::tool()).tool(probe("find"));
    let session =
        open(builder.guardrail_for_all(audit::guardrail()).guardrail_for_all(large_refunds::guardrail()))
            .await;
    session.ok("refund", json!({"invoice": "a"})).await;
    session.held("refund", json!({"invoice": "b", "amount": 10_000})).await;
    session.ok("find", json!({})).await;
    assert_eq!(session.ran(), ["refund a 0", "refund b 10000", "find"]);
}

#[tokio::test]
async fn it_guards_its_tool_even_if_the_skill_that_names_it_does_not_list_that() {
    let builder = || {
        let skills =
            [skill("policy").guardrail_name("large_refunds"), skill("log").guardrail(audit::guardrail())];
        // One of the same name, for any tool, does not take its place.
        runtime(skills)
            .guardrail(before("large_refunds", Verdict::allow()))
            .guardrail(large_refunds::guardrail())
    };
    let session = open(builder().tool(office::refund::tool())).await;
    session.held("refund", json!({"invoice": "a", "amount": 10_000})).await;
    assert_eq!(session.ran(), ["refund a 10000"]);
    assert!(open(builder()).await.skill_expecting_to_guard("refund").is_some());
}

#[tokio::test]
async fn it_rejects_the_call_of_a_namesake_whose_arguments_it_cannot_read() {
    let session = open(runtime([]).tool(probe("refund").guardrail(large_refunds::guardrail()))).await;
    assert_has(&session.error("refund", json!({})).await, "cannot read the arguments");
}

#[test]
fn on_another_tool_it_fails_the_build() {
    let error = runtime([]).tool(probe("pay").guardrail(large_refunds::guardrail())).build().unwrap_err();
    assert_has(&error.to_string(), "its guardrail `large_refunds` is for another tool");
}
