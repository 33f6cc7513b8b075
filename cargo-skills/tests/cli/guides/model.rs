//! The model of `docs/testing.md`: it follows the skill `sums` where it has that, and guesses otherwise.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::{Value, json};

fn reply(request: &Value) -> Value {
    let say = |text| json!({"role": "assistant", "content": text});
    let call = |name, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        json!({"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": function}]})
    };
    let text = request["messages"].to_string();
    let is_judge = request["tools"].is_null();
    match request["messages"].as_array().unwrap().len() {
        _ if is_judge => say(if text.contains("About 40") { "FAIL" } else { "PASS" }),
        _ if !text.contains("Add up the numbers") || text.contains("this article") => say("About 40."),
        2 => call("load_skill", json!({"name": "sums"})),
        4 => call(
            "run_skill_script",
            json!({"name": "sums", "path": "scripts/total.sh", "args": ["uploads/sales.csv"]}),
        ),
        _ => say("They add up to 42."),
    }
}

/// Serves chat completions on loopback, and gives the base URL.
pub(super) fn start() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut body = BufReader::new(&stream);
            let head = (&mut body).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let length =
                head.filter_map(|line| line.strip_prefix("content-length: ")?.parse::<u64>().ok()).sum();
            let message = reply(&serde_json::from_reader(body.take(length)).unwrap());
            let answer = json!({"choices": [{"message": message}], "usage": {"total_tokens": 10}});
            write!(stream, "HTTP/1.0 200 OK\r\n\r\n{answer}").unwrap();
        }
    });
    url
}
