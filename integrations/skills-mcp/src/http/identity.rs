//! Decides whether two requests are from one client, so that nobody can use another's session.

use axum::http::{HeaderMap, HeaderName, header};
use skills_runtime::Context;

use super::Http;
use crate::Caller;

/// The headers that differ between the requests of one client, and say nothing of who it is. A `*` is any text.
const CHANGING_HEADERS: &[&str] = &[
    // HTTP
    "accept",
    "accept-encoding",
    "accept-language",
    "cache-control",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "date",
    "expect",
    "keep-alive",
    "pragma",
    "priority",
    "sec-fetch-*",
    "te",
    "transfer-encoding",
    "via",
    // MCP
    "last-event-id",
    "mcp-method",
    "mcp-name",
    "mcp-param-*",
    "mcp-protocol-version",
    "mcp-session-id",
    // Tracing, by clients and by proxies
    "*correlation-id",
    "*request-id",
    "*trace-id",
    "b3",
    "baggage",
    "cf-ray",
    "sentry-trace",
    "traceparent",
    "tracestate",
    "x-amz-cf-id",
    "x-b3-*",
    "x-cloud-trace-context",
    "x-datadog-*",
    "x-envoy-attempt-count",
    "x-envoy-expected-rq-timeout-ms",
    "x-request-start",
];

/// Bytes that are equal only for requests of one client: its [`Caller`], or else the headers that may identify it.
///
/// The separators are bytes that no header can contain, so different clients never look the same.
pub(super) fn of(http: &Http, context: Option<&Context>, headers: &HeaderMap) -> Vec<u8> {
    if let Some(caller) = context.and_then(Context::get::<Caller>) {
        return [b"\0", caller.id().as_bytes()].concat();
    }
    let mut credentials: Vec<_> = headers.iter().filter(|(name, _)| may_identify(http, name)).collect();
    // The sort is stable, so the values of one header keep their order.
    credentials.sort_by_key(|(name, _)| name.as_str());
    let lines =
        credentials.iter().map(|(name, value)| [name.as_str().as_bytes(), value.as_bytes()].join(&b':'));
    lines.collect::<Vec<_>>().join(&b'\n')
}

fn may_identify(http: &Http, name: &HeaderName) -> bool {
    // Which headers the program's callback reads cannot be seen from here, unless the program names them.
    if http.authenticate.is_some() && http.credential_headers.is_empty() {
        return !CHANGING_HEADERS.iter().any(|pattern| matches(pattern, name.as_str()));
    }
    name == header::AUTHORIZATION
        || http.credential_headers.iter().any(|named| named.eq_ignore_ascii_case(name.as_str()))
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern
        .split_once('*')
        .map_or(pattern == name, |(start, end)| name.starts_with(start) && name.ends_with(end))
}
