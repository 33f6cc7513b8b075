//! Just enough of an MCP client over HTTP, so that most of the machine is left for the server.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::http::Response;
use ureq::{Agent, Body};

const PROTOCOL: &str = "2025-11-25";
const SESSION_HEADER: &str = "mcp-session-id";

/// One connection and one session.
pub(super) struct Client {
    agent: Agent,
    url: String,
    session: Option<String>,
    requests: u64,
}

pub(super) fn initialize() -> Value {
    let client = json!({"name": "skills-bench", "version": "0"});
    let params = json!({"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

impl Client {
    pub(super) fn connect(url: &str) -> Result<Self> {
        let agent = Agent::config_builder().proxy(None).build().into();
        let mut client = Self { agent, url: url.to_owned(), session: None, requests: 0 };
        let response = client.post(&initialize())?;
        let session = response.headers().get(SESSION_HEADER).context("the server gave no session")?;
        client.session = Some(session.to_str()?.to_owned());
        client.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(client)
    }

    /// Fails unless the answer holds that skill's instructions.
    pub(super) fn load_skill(&mut self, name: &str) -> Result<()> {
        let answer = self.call("load_skill", &json!({"name": name}))?;
        ensure!(answer.contains(&format!("# {name}")), "`{name}` was not loaded: {answer}");
        Ok(())
    }

    pub(super) fn call(&mut self, tool: &str, arguments: &Value) -> Result<String> {
        self.requests += 1;
        let params = json!({"name": tool, "arguments": arguments});
        let request =
            json!({"jsonrpc": "2.0", "id": self.requests, "method": "tools/call", "params": params});
        let answer = self.post(&request)?.into_body().read_to_string()?;
        ensure!(answer.contains(r#""isError":false"#), "`{tool}` failed: {answer}");
        Ok(answer)
    }

    pub(super) fn close(self) -> Result<()> {
        let request = self.agent.delete(&self.url).header("mcp-protocol-version", PROTOCOL);
        request.header(SESSION_HEADER, self.session.unwrap_or_default()).call()?;
        Ok(())
    }

    fn post(&self, message: &Value) -> Result<Response<Body>> {
        let mut request = self.agent.post(&self.url).header("accept", "application/json, text/event-stream");
        if let Some(session) = &self.session {
            request = request.header(SESSION_HEADER, session).header("mcp-protocol-version", PROTOCOL);
        }
        Ok(request.content_type("application/json").send(message.to_string())?)
    }
}
