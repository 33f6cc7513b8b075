//! A client on a byte stream, and what it can do wrong.

use std::collections::VecDeque;
use std::io;

use serde_json::{Value, json};
use skills_mcp::Server;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, duplex, split};
use tokio::task::JoinHandle;

use crate::fixture::{call, hang, runtime, server};
use crate::wire::{self, HANDSHAKE, STATELESS, text};

pub(crate) struct Client {
    stream: BufReader<DuplexStream>,
    version: &'static str,
    last_id: u64,
    pub(crate) notifications: VecDeque<Value>,
    server: JoinHandle<io::Result<()>>,
}

impl Client {
    pub(crate) fn new(server: Server, version: &'static str) -> Self {
        let (ours, theirs) = duplex(1 << 16);
        let (input, output) = split(theirs);
        let server = tokio::spawn(server.serve_stream(input, output));
        Self { stream: BufReader::new(ours), version, last_id: 0, notifications: VecDeque::new(), server }
    }

    pub(crate) async fn connect(server: Server) -> Self {
        let mut client = Self::new(server, HANDSHAKE);
        client.ask("initialize", wire::initialize()).await;
        client
    }

    /// A client that goes by `name` and speaks `revision`, and the result of its handshake.
    pub(crate) async fn connect_as(server: Server, name: &str, revision: &str) -> (Self, Value) {
        let (mut client, mut params) = (Self::new(server, HANDSHAKE), wire::initialize());
        params["clientInfo"]["name"] = name.into();
        params["protocolVersion"] = revision.into();
        let result = client.ask("initialize", params).await["result"].take();
        (client, result)
    }

    pub(crate) async fn write(&mut self, line: impl AsRef<[u8]>) {
        self.stream.write_all(&[line.as_ref(), b"\n"].concat()).await.unwrap();
    }

    pub(crate) async fn read(&mut self) -> Value {
        let mut line = String::new();
        self.stream.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub(crate) async fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(wire::request(self.last_id, self.version, method, params).to_string()).await;
        self.last_id
    }

    pub(crate) async fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params).await;
        loop {
            match self.read().await {
                response if response["id"] == id => return response,
                other => self.notifications.push_back(other),
            }
        }
    }

    pub(crate) async fn call(&mut self, params: Value) -> Value {
        self.ask("tools/call", params).await
    }

    pub(crate) async fn has_tool(&mut self, tool: &str) -> bool {
        wire::column(&self.ask("tools/list", json!({})).await, "tools", "name").contains(&tool)
    }

    /// The method of the next notification.
    pub(crate) async fn notification(&mut self) -> Value {
        match self.notifications.pop_front() {
            Some(notification) => notification["method"].clone(),
            None => self.read().await["method"].clone(),
        }
    }

    async fn disconnect(self) -> io::Result<()> {
        drop(self.stream);
        self.server.await.unwrap()
    }
}

#[tokio::test]
async fn junk_before_and_after_the_handshake_does_not_end_the_server() {
    let junk: [&[u8]; 7] = [
        b"not json",
        b"\xff\xfe",
        b"[]",
        br#"{"jsonrpc":"2.0","id":900,"result":{}}"#,
        br#"{"jsonrpc":"2.0","id":901,"method":"tools/call","params":7}"#,
        br#"{"jsonrpc":"2.0","method":"notifications/unheard-of"}"#,
        &[b'['; 5000],
    ];
    let mut client = Client::new(server(runtime()), HANDSHAKE);
    for (method, params) in [("initialize", wire::initialize()), ("tools/call", call("invoice"))] {
        for line in junk {
            client.write(line).await;
        }
        assert!(client.ask(method, params).await["result"].is_object());
    }
    assert_eq!(client.ask("no/such/method", json!({})).await["error"]["code"], -32601);
    assert_eq!(client.call(json!({"name": "invoice", "arguments": [1]})).await["error"]["code"], -32602);
}

#[tokio::test]
async fn a_client_that_leaves_before_the_handshake_is_no_error() {
    Client::new(server(runtime()), HANDSHAKE).disconnect().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_disconnect_in_mid_call_stops_the_tool() {
    let (tool, mut events) = hang();
    let mut client = Client::new(server(runtime().tool(tool)), STATELESS);
    client.send("tools/call", call("hang")).await;
    assert_eq!(events.recv().await, Some("started"));
    client.disconnect().await.unwrap();
    assert_eq!(events.try_recv(), Ok("dropped"));
}

#[tokio::test]
async fn a_call_holds_up_no_other_and_can_be_cancelled() {
    let (tool, mut events) = hang();
    let mut client = Client::connect(server(runtime().tool(tool))).await;
    let id = client.send("tools/call", call("hang")).await;
    assert_eq!(events.recv().await, Some("started"));
    assert_eq!(text(&client.call(call("invoice")).await), "invoice");

    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
    client.write(cancel.to_string()).await;
    assert_eq!(events.recv().await, Some("dropped"));
    assert_eq!(text(&client.call(call("invoice")).await), "invoice");
}

#[tokio::test]
async fn a_request_with_too_many_values_is_refused_and_the_next_is_answered() {
    let mut client = Client::connect(server(runtime().strict_arguments(false))).await;
    let padded = |unused: Value| json!({"name": "whoami", "arguments": {"unused": unused}});
    let refused = client.call(padded(json!(vec![json!({}); 50_000]))).await;
    assert_eq!(refused["error"]["message"], "the request has over 50000 JSON values");
    for unused in [json!(vec![0; 49_000]), json!("\\\",{[".repeat(50_000))] {
        assert_eq!(text(&client.call(padded(unused)).await), "nobody");
    }
}
