//! A client of streamable HTTP.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde_json::{Value, json};
use skills_mcp::{Http, Server};
use tokio::time::{self, Instant};

use crate::wire::{self, HANDSHAKE, STATELESS};

static NEXT_ID: AtomicU64 = AtomicU64::new(1);

#[derive(Clone)]
pub(crate) struct Web {
    client: reqwest::Client,
    pub(crate) url: String,
    headers: HeaderMap,
}

impl Web {
    /// Starts `server` on a free port, and gives a stateless client of it.
    pub(crate) async fn serve(server: Server, http: Http) -> Self {
        let listener = server.bind(http.address(([127, 0, 0, 1], 0))).await.unwrap();
        let url = listener.url();
        tokio::spawn(listener.serve());
        Self {
            client: reqwest::Client::builder().no_proxy().build().unwrap(),
            url,
            headers: HeaderMap::new(),
        }
        .with("accept", "application/json, text/event-stream")
        .with("content-type", "application/json")
        .with("mcp-protocol-version", STATELESS)
    }

    pub(crate) fn with(&self, name: &'static str, value: &str) -> Self {
        let mut other = self.clone();
        other.headers.insert(HeaderName::from_static(name), value.parse().unwrap());
        other
    }

    /// A client in a new session.
    pub(crate) async fn connect(&self) -> Result<Self, StatusCode> {
        let client = self.with("mcp-protocol-version", HANDSHAKE);
        let response = client.post("initialize", wire::initialize()).await;
        let session = response.headers().get("mcp-session-id").ok_or(response.status())?;
        Ok(client.with("mcp-session-id", session.to_str().unwrap()))
    }

    pub(crate) fn request(&self, method: Method) -> RequestBuilder {
        self.client.request(method, &self.url).headers(self.headers.clone())
    }

    pub(crate) async fn post(&self, method: &str, params: Value) -> Response {
        let mut request = self.request(Method::POST).header("mcp-method", method);
        if let Some(name) = params["name"].as_str() {
            request = request.header("mcp-name", name);
        }
        let version = self.headers["mcp-protocol-version"].to_str().unwrap();
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        request.body(wire::request(id, version, method, params).to_string()).send().await.unwrap()
    }

    pub(crate) async fn status(&self) -> StatusCode {
        let response = self.post("tools/list", json!({})).await;
        let status = response.status();
        response.bytes().await.unwrap();
        status
    }

    /// The answer, be it JSON or the last event of a stream.
    pub(crate) async fn ask(&self, method: &str, params: Value) -> Value {
        let body = self.post(method, params).await.text().await.unwrap();
        let json = body.lines().rev().find_map(|line| line.strip_prefix("data: ")).unwrap_or(&body);
        serde_json::from_str(json).unwrap_or_else(|_| panic!("not JSON: {body}"))
    }

    pub(crate) async fn call(&self, params: Value) -> String {
        wire::text(&self.ask("tools/call", params).await).to_owned()
    }
}

/// Reads an event stream until it contains `wanted`.
pub(crate) async fn read_until(stream: &mut Response, wanted: &str) {
    let deadline = Instant::now() + Duration::from_mins(1);
    let mut received = String::new();
    while !received.contains(wanted) {
        let chunk = time::timeout_at(deadline, stream.chunk()).await.expect(wanted);
        received += str::from_utf8(&chunk.unwrap().expect("the stream ended")).unwrap();
    }
}
