//! Uses the macros through a renamed dependency. The items are public, so rustdoc and its lints see them too.

know_how::skills!(pub enum Library = "../trees/library", allow = ["not-packaged", "untracked-directory"]);

/// The same tree again, in the same module.
pub static LIBRARY: know_how::SkillSet =
    know_how::skills!("../trees/library", allow = ["not-packaged", "untracked-directory"]);

#[test]
fn both_forms_expand() {
    assert_eq!(LIBRARY.find("billing"), Some(Library::Billing.skill()));
}

/// Refuses every call.
#[know_how::guardrail(input)]
pub fn no_card_numbers(call: &know_how::ToolCall) -> know_how::Verdict {
    know_how::Verdict::reject(call.tool())
}

/// Look an invoice up.
///
/// # Errors
/// If `number` is not one.
#[know_how::tool(timeout = "5s", guardrails = [no_card_numbers])]
pub fn lookup_invoice(number: &str) -> Result<u32, std::num::ParseIntError> {
    number.parse()
}

/// One skill, with the functions above. This crate depends on neither serde nor schemars.
pub static BILLING: know_how::SkillSet = know_how::skills!(
    "../trees/library/office/billing",
    tools = [lookup_invoice, "issue_refund", "Bash"],
    guardrails = [no_card_numbers],
    allow = ["not-packaged", "untracked-directory"],
);

#[test]
fn the_attributes_expand_and_bind() {
    assert_eq!(lookup_invoice::tool().spec().parameters()["required"][0], "number");
    know_how::SkillRuntime::builder(&BILLING).build().unwrap();
}
