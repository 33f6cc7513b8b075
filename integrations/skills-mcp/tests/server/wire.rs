//! Messages, written out by hand so that the tests do not share the server's library.

use serde_json::{Value, json};

pub(crate) const HANDSHAKE: &str = "2025-11-25";
pub(crate) const STATELESS: &str = "2026-07-28";
pub(crate) const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

pub(crate) fn initialize() -> Value {
    json!({"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

pub(crate) fn request(id: u64, version: &str, method: &str, mut params: Value) -> Value {
    if version == STATELESS {
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = version.into();
        params["_meta"].as_object_mut().unwrap().entry(CAPABILITIES).or_insert(json!({}));
    }
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

/// The first text of a tool's result.
pub(crate) fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {response}"))
}

/// The value of `key` in each item of a result's `list`.
pub(crate) fn column<'a>(response: &'a Value, list: &str, key: &str) -> Vec<&'a str> {
    let items = response["result"][list].as_array().unwrap_or_else(|| panic!("no {list} in {response}"));
    items.iter().map(|item| item[key].as_str().unwrap()).collect()
}
