//! Repairs a message that rmcp would refuse before any handler saw it.

use serde_json::Value;

/// Takes `"arguments": null` out of a tool call, and says whether it did. Clients send that for a tool with no
/// parameters.
pub(crate) fn drop_null_arguments(message: &mut Value) -> bool {
    message["method"] == "tools/call"
        && message.pointer("/params/arguments").is_some_and(Value::is_null)
        && message["params"].as_object_mut().and_then(|params| params.remove("arguments")).is_some()
}
