//! What both transports do to a message before rmcp decodes it: one repair, and one limit.

use serde_json::Value;

/// Takes `"arguments": null` out of a tool call, and says whether it did. Clients send that for a tool with no
/// parameters.
pub(crate) fn drop_null_arguments(message: &mut Value) -> bool {
    message["method"] == "tools/call"
        && message.pointer("/params/arguments").is_some_and(Value::is_null)
        && message["params"].as_object_mut().and_then(|params| params.remove("arguments")).is_some()
}

/// Whether `json` has over `limit` values, without parsing it: a parsed value can take a kilobyte of memory.
pub(crate) fn has_more_values(json: &[u8], limit: usize) -> bool {
    // Each value takes at least a byte.
    if json.len() <= limit {
        return false;
    }
    let (mut count, mut is_in_string, mut bytes) = (1, false, json.iter());
    while let Some(byte) = bytes.next().filter(|_| count <= limit) {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count > limit
}

pub(crate) fn too_many_values(limit: usize) -> String {
    format!("the request has over {limit} JSON values")
}
