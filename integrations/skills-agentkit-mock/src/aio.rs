//! The All-in-one sandbox: real commands and real files.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::process::{Output, Stdio};
use std::time::Duration;

use axum::Json;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::server::{Answer, Call, Refusal, malformed, parse, require};
use crate::state::{Shared, random_id};

/// Far shorter than any client asks for, so that clients have to poll.
const WAIT: Duration = Duration::from_millis(200);

/// One command and, once it has ended, its output.
#[derive(Clone)]
pub(crate) struct Shell {
    command: String,
    command_id: String,
    ending: watch::Receiver<Option<io::Result<Output>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum Request {
    #[serde(rename = "bash/exec")]
    Exec { command: String, timeout: f64, hard_timeout: f64, max_output_length: usize },
    #[serde(rename = "bash/output")]
    Output {
        session_id: String,
        command_id: String,
        offset: usize,
        stderr_offset: usize,
        wait: bool,
        wait_timeout: f64,
    },
    #[serde(rename = "bash/close")]
    Close {},
    #[serde(rename = "file/write")]
    Write { file: String, content: String, encoding: String, append: bool },
}

pub(crate) async fn answer(shared: &Shared, route: &str, call: &Call) -> Answer {
    if (&call.method, route) == (&Method::GET, "file/download") {
        let path = inside(shared, call.query.get("path").ok_or_else(|| malformed("there is no path"))?)?;
        return Ok(fs::read(path).map_err(|_| StatusCode::NOT_FOUND).into_response());
    }
    require(call.method == Method::POST, "the method must be POST")?;
    let unknown = || malformed("there is no such shell");
    let body = if call.body.is_empty() { json!({}) } else { call.json() };
    Ok(envelope(match parse(json!({route: body}))? {
        Request::Exec { command, timeout, hard_timeout, max_output_length } => {
            require(timeout > 0.0 && hard_timeout > 0.0, "a timeout is zero")?;
            require(max_output_length == 0, "the mock does not cut output")?;
            let (id, shell) =
                (random_id(), Shell::start(shared, &command, Duration::from_secs_f64(hard_timeout)));
            shared.lock().shells.insert(id.clone(), shell.clone());
            let (mut data, Value::Object(state)) = shell.poll(0, 0).await else { unreachable!() };
            data["session_id"] = id.into();
            data.as_object_mut().expect("it is an object").extend(state);
            Ok(data)
        }
        Request::Output { session_id, command_id, offset, stderr_offset, wait, wait_timeout } => {
            require(wait && wait_timeout > 0.0, "a client that does not wait would spin")?;
            let shell = shared.lock().shells.get(&session_id).cloned();
            let shell = shell.filter(|shell| shell.command_id == command_id).ok_or_else(unknown)?;
            let (mut data, state) = shell.poll(offset, stderr_offset).await;
            (data["session_id"], data["command"]) = (session_id.into(), state);
            Ok(data)
        }
        Request::Close {} => {
            let id = call.uri.path().strip_prefix("/sandbox/v1/bash/sessions/").ok_or_else(unknown)?;
            shared.lock().shells.remove(id.trim_end_matches("/close")).ok_or_else(unknown)?;
            Ok(Value::Null)
        }
        Request::Write { file, content, encoding, append } => {
            require(encoding == "base64", "the mock takes only base64")?;
            let bytes = BASE64_STANDARD.decode(content).map_err(|error| malformed(error.to_string()))?;
            let mut options = OpenOptions::new();
            let opened = options
                .write(true)
                .create(true)
                .append(append)
                .truncate(!append)
                .open(inside(shared, &file)?);
            opened.and_then(|mut opened| opened.write_all(&bytes)).map(|()| json!({"file": file}))
        }
    }))
}

impl Shell {
    fn start(shared: &Shared, line: &str, limit: Duration) -> Self {
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(&shared.folder).stdin(Stdio::null()).kill_on_drop(true);
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("SANDBOX_API_KEY", &shared.key);
        command.env("HOME", &shared.folder).env("TMPDIR", &shared.folder);
        let (sender, ending) = watch::channel(None);
        tokio::spawn(async move {
            sender.send_replace(Some(
                timeout(limit, command.output()).await.map_err(io::Error::from).flatten(),
            ));
        });
        Self { command: line.to_owned(), command_id: random_id(), ending }
    }

    /// The output from these offsets on, and the command's state.
    async fn poll(mut self, offset: usize, stderr_offset: usize) -> (Value, Value) {
        let _ = timeout(WAIT, self.ending.wait_for(Option::is_some)).await;
        let (status, output) = match &*self.ending.borrow() {
            None => ("running", None),
            Some(Err(_)) => ("timed_out", None),
            Some(Ok(output)) => ("completed", Some(output.clone())),
        };
        let exit_code = output.as_ref().map(|output| output.status.code().unwrap_or(-1));
        let (stdout, stderr) = output.map(|output| (output.stdout, output.stderr)).unwrap_or_default();
        let rest =
            |bytes: &[u8], start| bytes.get(start..).map(|rest| String::from_utf8_lossy(rest).into_owned());
        let output = json!({
            "stdout": rest(&stdout, offset),
            "stderr": rest(&stderr, stderr_offset),
            "offset": stdout.len(),
            "stderr_offset": stderr.len(),
        });
        (
            output,
            json!({"command": self.command, "command_id": self.command_id, "status": status, "exit_code": exit_code}),
        )
    }
}

fn inside<'a>(shared: &Shared, path: &'a str) -> Result<&'a Path, Refusal> {
    let path = Path::new(path);
    let is_inside =
        path.starts_with(&shared.folder) && path.components().all(|name| name != Component::ParentDir);
    require(is_inside, "the path is outside the mock's folder").map(|()| path)
}

/// As in the real sandbox, a failure has status 200.
fn envelope(data: io::Result<Value>) -> Response {
    let body = match data {
        Ok(data) => json!({"success": true, "data": data}),
        Err(error) => json!({"success": false, "message": error.to_string()}),
    };
    Json(body).into_response()
}
