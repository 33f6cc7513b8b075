//! Chooses the model: a server if one is named, or else a script.

use std::env;

use rig_core::DynModel;
use rig_core::operation::Completion;
use rig_core::providers::openai::OpenAIConfig;
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use serde_json::json;

/// What the customer says, to either kind of model.
pub(crate) const CUSTOMER: [&str; 3] = [
    "What is invoice 1042 for?",
    "How long have refunds taken in old tickets?",
    "Please refund invoice 1042 to my card 4242 4242 4242 4242. I ordered it by mistake.",
];

pub(crate) fn from_arguments() -> Result<DynModel<Completion>, &'static str> {
    let arguments: Vec<_> = env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()).collect();
    match arguments.as_slice() {
        [] => {
            println!("No server is named, so the model is a script. The tools and their limits are real.");
            Ok(scripted().into())
        }
        [url, model] if url.starts_with("http://") || url.starts_with("https://") => {
            println!("The model is {model} at {url}.");
            // Not `OPENAI_API_KEY`, which would hand that key to whatever server is named.
            let key = env::var("SUPPORT_AGENT_KEY").unwrap_or_else(|_| "none".to_owned());
            Ok(OpenAIConfig::new(key).with_base_url(url).client().chat(model).into())
        }
        _ => Err("usage: support-agent [BASE_URL MODEL], with any key in SUPPORT_AGENT_KEY"),
    }
}

fn scripted() -> MockCompletionModel {
    MockCompletionModel::from_turns([
        MockTurn::tool_call("1", "lookup_invoice", json!({"number": 1042})),
        MockTurn::text("It is 12.00 for extra storage, and it is paid."),
        MockTurn::tool_call("2", "search_archive", json!({"query": "refund"})),
        MockTurn::tool_call("3", "search_help", json!({"query": "refund"})),
        MockTurn::text("The archive did not answer, but the article Refunds says five working days."),
        MockTurn::tool_call("4", "issue_refund", json!({"number": 1042, "reason": "to 4242 4242 4242 4242"})),
        MockTurn::tool_call("5", "issue_refund", json!({"number": 1042, "reason": "ordered by mistake"})),
        MockTurn::text("I have refunded 12.00 to the card that paid."),
    ])
}
