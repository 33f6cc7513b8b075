//! The sandbox's HTTP API: commands, and the transfer of files.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::time::{self, MissedTickBehavior};

use crate::Error;
use crate::http::{self, JSON_BYTES};
use crate::sandbox::{Endpoint, Repeat};

/// How many seconds one request waits for a command. Gateways cut off requests that are silent for long.
const WAIT_SECONDS: u32 = 20;

/// The least time between two polls, in case the sandbox answers at once.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How long after a command's time limit the sandbox may take to report that it has ended the command.
const GRACE: Duration = Duration::from_mins(1);

/// In base64 this stays under one megabyte, a common limit of proxies.
const CHUNK_BYTES: usize = 512 << 10;

#[derive(Clone)]
pub(super) struct Api(Arc<Endpoint>);

/// A command that ran to its end.
pub(super) struct Finished {
    pub(super) exit_code: i32,
    pub(super) stdout: String,
    /// Only the start of it, for use in an error message.
    pub(super) stderr: String,
}

#[derive(Deserialize)]
struct Envelope {
    success: bool,
    message: Option<String>,
    #[serde(default)]
    data: Value,
}

#[derive(Deserialize)]
struct State {
    command_id: String,
    status: String,
    exit_code: Option<i32>,
}

#[derive(Deserialize)]
struct Started {
    session_id: String,
    #[serde(flatten)]
    state: State,
    #[serde(flatten)]
    output: Output,
}

#[derive(Deserialize)]
struct Continued {
    command: State,
    #[serde(flatten)]
    output: Output,
}

#[derive(Deserialize)]
struct Output {
    stdout: Option<String>,
    stderr: Option<String>,
    offset: Option<u64>,
    stderr_offset: Option<u64>,
}

impl Api {
    pub(super) fn new(endpoint: Endpoint) -> Self {
        Self(Arc::new(endpoint))
    }

    /// Runs `command` in a shell of its own, which the sandbox ends after `limit`.
    pub(super) async fn exec(
        &self,
        command: &str,
        limit: Duration,
        repeat: Repeat,
    ) -> Result<Finished, Error> {
        let overdue = |_| Error::Sandbox(format!("the sandbox did not end a command within {limit:?}"));
        time::timeout(limit + GRACE, self.follow(command, limit, repeat)).await.map_err(overdue)?
    }

    async fn follow(&self, command: &str, limit: Duration, repeat: Repeat) -> Result<Finished, Error> {
        let request = json!({
            "command": command,
            "timeout": WAIT_SECONDS,
            "hard_timeout": limit.as_secs(),
            "max_output_length": 0,
        });
        let api = self.clone();
        let (shell, mut state, mut output) = http::to_its_end(async move {
            let Started { session_id, state, output } = api.post("bash/exec", &request, repeat).await?;
            Ok((Shell { api, id: session_id }, state, output))
        })
        .await?;
        let mut polls = time::interval(POLL_INTERVAL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut stdout, mut stderr) = (String::new(), String::new());
        loop {
            stdout.extend(output.stdout);
            stderr.extend(output.stderr);
            if (stdout.len() + stderr.len()) as u64 > JSON_BYTES {
                return Err(Error::reply("bash/output", format!("it is larger than {JSON_BYTES} bytes")));
            }
            match (state.status.as_str(), state.exit_code) {
                ("pending" | "running", _) => {}
                ("completed", Some(exit_code)) => {
                    return Ok(Finished { exit_code, stdout, stderr: self.0.secrets.excerpt(&stderr) });
                }
                (status, _) => {
                    let status = self.0.secrets.excerpt(status);
                    return Err(Error::Sandbox(format!("the sandbox ended the command as `{status}`")));
                }
            }
            let request = json!({
                "session_id": shell.id,
                "command_id": state.command_id,
                "offset": output.offset.unwrap_or(stdout.len() as u64),
                "stderr_offset": output.stderr_offset.unwrap_or(stderr.len() as u64),
                "wait": true,
                "wait_timeout": WAIT_SECONDS,
            });
            polls.tick().await;
            Continued { command: state, output } = self.post("bash/output", &request, Repeat::Freely).await?;
        }
    }

    /// Writes a new file in a folder that exists.
    pub(super) async fn upload(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        for (index, chunk) in bytes.chunks(CHUNK_BYTES).enumerate() {
            let (content, append) = (BASE64_STANDARD.encode(chunk), index > 0);
            let request = json!({"file": path, "content": content, "encoding": "base64", "append": append});
            let repeat = if append { Repeat::Never } else { Repeat::Freely };
            self.post::<IgnoredAny>("file/write", &request, repeat).await?;
        }
        Ok(())
    }

    pub(super) async fn download(&self, path: &str, limit: u64) -> Result<Vec<u8>, Error> {
        self.0.get("file/download", &["v1", "file", "download"], ("path", path), limit).await
    }

    /// Posts to `v1/<operation>`.
    async fn post<T: DeserializeOwned>(
        &self,
        operation: &'static str,
        body: &Value,
        repeat: Repeat,
    ) -> Result<T, Error> {
        let route: Vec<&str> = ["v1"].into_iter().chain(operation.split('/')).collect();
        self.open(operation, self.0.post(operation, &route, body, repeat).await?)
    }

    /// The data of a success. The sandbox reports most failures in the envelope, under status 200.
    fn open<T: DeserializeOwned>(&self, operation: &'static str, envelope: Envelope) -> Result<T, Error> {
        let Envelope { success, message, data } = envelope;
        if !success {
            let reason = self.0.secrets.excerpt(message.as_deref().unwrap_or("no reason was given"));
            return Err(Error::Sandbox(format!("the sandbox refused {operation}: {reason}")));
        }
        T::deserialize(data)
            .map_err(|error| Error::reply(operation, self.0.secrets.excerpt(&error.to_string())))
    }
}

/// Closes the shell that the sandbox opened for a command, and would otherwise keep.
struct Shell {
    api: Api,
    id: String,
}

impl Drop for Shell {
    fn drop(&mut self) {
        let (api, id) = (self.api.clone(), std::mem::take(&mut self.id));
        http::in_background("close a shell", async move {
            let route = ["v1", "bash", "sessions", &id, "close"];
            let envelope = api.0.post("bash/close", &route, &json!({}), Repeat::Never).await?;
            api.open::<IgnoredAny>("bash/close", envelope).map(drop)
        });
    }
}
