//! The checks that run before a tool does.

use skills_runtime::{ToolCall, Verdict, guardrail};

/// Keeps card numbers out of tools, and so out of their logs.
#[guardrail(input)]
pub(crate) fn no_card_numbers(call: &ToolCall) -> Verdict {
    // A card number has 13 digits or more, often in groups.
    let text = call.arguments().to_string().replace([' ', '-'], "");
    if text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 13) {
        Verdict::reject("the arguments hold a card number; call again without it")
    } else {
        Verdict::allow()
    }
}

/// Holds a refund until a person has decided.
#[guardrail(input)]
pub(crate) fn needs_approval(_: &ToolCall) -> Verdict {
    Verdict::ask("money leaves the company")
}
