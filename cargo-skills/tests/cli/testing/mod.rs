//! `test`, against a server of chat completions that the tests script.

mod cases;
mod files;
mod provider;
mod queries;
mod recordings;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::project::{Project, Run};

const CASES: &str = "skills/sums/evals/evals.json";
const RECORDING: &str = "skills/sums/evals/recordings/1.json";

/// The skill `sums`, whose `run.sh` is `script`, with one case.
fn sums(script: &str) -> Project {
    let case = json!({"id": 1, "prompt": "Six sevens?", "expected_output": "ANSWER-KEY", "assertions": ["It says 42."]});
    Project::new()
        .skill("sums", "Do sums.", "Run the script.")
        .file("skills/sums/run.sh", script)
        .file(CASES, &json!({"skill_name": "sums", "evals": [case]}).to_string())
}

/// A status, with any headers after it, and a body.
pub(crate) type Answer = (&'static str, String);

fn completion(message: &Value) -> Answer {
    ("200 OK", json!({"choices": [{"message": message}], "usage": {"total_tokens": 10}}).to_string())
}

pub(crate) fn say(text: &str) -> Answer {
    completion(&json!({"role": "assistant", "content": text}))
}

pub(crate) fn call(tool: &str, arguments: &Value) -> Answer {
    let call = json!({"id": "c", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}});
    completion(&json!({"role": "assistant", "tool_calls": [call]}))
}

pub(crate) fn load(skill: &str) -> Answer {
    call("load_skill", &json!({"name": skill}))
}

/// How many calls have been answered.
pub(crate) fn step(request: &Value) -> usize {
    request["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool").count()
}

fn prompt(request: &Value) -> &str {
    request["messages"][1]["content"].as_str().unwrap()
}

pub(crate) fn is_judge(request: &Value) -> bool {
    request["tools"].is_null()
}

/// Loads `sums`, runs its script and answers. As a judge it upholds everything.
fn diligent(request: &Value) -> Answer {
    match step(request) {
        _ if is_judge(request) => say("PASS"),
        0 => load("sums"),
        1 => call("run_skill_script", &json!({"name": "sums", "path": "run.sh"})),
        _ => say("42"),
    }
}

pub(crate) struct Model {
    pub(crate) address: String,
    /// Each request's body, with its headers added under `head`.
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Model {
    pub(crate) fn new(mut answer: impl FnMut(&Value) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.2:0").unwrap();
        let model = Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = Arc::clone(&model.requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let head: Vec<_> =
                    (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let mut request: Value =
                    serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
                request["head"] = head.join("\n").into();
                requests.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                let _ = write!(stream, "HTTP/1.0 {status}\r\n\r\n{body}");
            }
        });
        model
    }

    fn command(&self, project: &Project, flags: &[&str]) -> Command {
        let mut command = project.command(&[
            "test",
            "--model=m",
            "--jobs=1",
            &format!("--base-url=http://{}/v1/", self.address),
        ]);
        command.args(flags).env_remove("OPENAI_API_KEY").env("NO_PROXY", "*");
        command
    }

    fn test(&self, project: &Project, flags: &[&str]) -> Run {
        Run::of(&mut self.command(project, flags))
    }

    fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

impl Run {
    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }
}
