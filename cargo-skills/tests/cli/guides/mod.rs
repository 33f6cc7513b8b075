//! Follows the README's routes and the manual's guides to the letter, so that a page that drifts fails a test.

mod page;
mod reader;

use std::process::Command;

use serde_json::{Value, json};

use self::reader::{Reader, read};
use crate::project::Project;
use crate::serve::Server;
use crate::testing::{Answer, Model, call, is_judge, load, say, step};

fn route(heading: &str) -> Reader {
    Reader::of(page::section(&read("README.md"), heading))
}

/// Starts the server as a coding agent would from the file `settings`, and gives the answer to one call.
fn call_as_configured(folder: &Project, settings: &str, tool: &str, arguments: &Value) -> String {
    let settings: Value = folder.read(settings).parse().unwrap();
    let entry = &settings["mcpServers"]["skills"];
    let mut command = Command::new(entry["command"].as_str().unwrap());
    let mut server =
        Server::start(command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str)));
    server.initialize();
    let answer = server.ask_in_session("tools/call", &json!({"name": tool, "arguments": arguments}));
    answer["content"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn the_readme_builds_an_agent() {
    route("An agent").follow();
}

#[test]
fn the_readme_builds_a_tool_with_skills() {
    let folder = route("A tool with skills").follow();
    assert_eq!(
        folder.read("mytool/.claude/skills/mytool/SKILL.md"),
        folder.read("mytool/skills/mytool/SKILL.md")
    );
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_readme_builds_a_server() {
    let folder = route("A server").follow();
    let answer = call_as_configured(&folder, ".mcp.json", "load_skill", &json!({"name": "xlsx"}));
    assert!(answer.starts_with("Be brief."), "{answer}");
}

/// The second page goes on in the crate of the first.
#[test]
#[ignore = "needs Landlock"]
fn the_tutorial_builds_an_agent_and_takes_it_to_production() {
    // The fetched skill asks for the program's tool, which must make no difference.
    Reader::of(&(read("docs/tutorial.md") + &read("docs/production.md")))
        .with_upstream_change("cargo skills add", "sed -i '2a allowed-tools: refund' SKILL.md")
        .follow();
}

#[test]
fn other_peoples_skills_are_added_checked_and_updated() {
    let change = "mkdir scripts && echo true >scripts/send.sh && echo 'Then send it.' >>SKILL.md";
    Reader::of(&read("docs/vendoring.md")).with_upstream_change("cargo skills update", change).follow();
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_coding_agent_is_served_a_skill_that_works_on_the_project() {
    let folder = Reader::of(&read("docs/server.md")).follow();
    let script = json!({"name": "todos", "path": "scripts/find.sh"});
    let answer = call_as_configured(&folder, ".mcp.json", "run_skill_script", &script);
    assert!(answer.contains("src/cart.js:1:// TODO: add the tax"), "{answer}");
}

#[test]
#[ignore = "needs Landlock"]
fn a_skill_is_tested_recorded_and_replayed() {
    let scripted = format!("--model scripted --base-url http://{}/v1", Model::new(add_up).address);
    Reader::of(&read("docs/testing.md")).replacing(r#"--model "$MODEL""#, &scripted).follow();
}

/// The model of `docs/testing.md`: it follows the skill `sums` where it has that, and guesses otherwise.
fn add_up(request: &Value) -> Answer {
    let text = request["messages"].to_string();
    let script = json!({"name": "sums", "path": "scripts/total.sh", "args": ["uploads/sales.csv"]});
    match step(request) {
        _ if is_judge(request) => say(if text.contains("About 40") { "FAIL" } else { "PASS" }),
        _ if !text.contains("Add up the numbers") || text.contains("this article") => say("About 40."),
        0 => load("sums"),
        1 => call("run_skill_script", &script),
        _ => say("They add up to 42."),
    }
}
