//! Coding agents: the settings that they are given, and what the real ones pass on to a scripted model.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::project::{BINARY, Project, Run};
use crate::serve::Server;

/// The agent and its mock share a network that has only loopback.
fn check(agent: &str) {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("/usr/bin/bwrap");
    command.env_clear().args(["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]);
    command
        .arg(here.join("../target/tools/python/bin/python"))
        .arg("-B")
        .arg(here.join("tests/clients/check.py"));
    let run = Run::of(command.args([agent, BINARY]));
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
#[ignore = "needs bubblewrap, and Claude Code from .ci/tools"]
fn claude_code() {
    check("claude-code");
}

#[test]
#[ignore = "needs bubblewrap, and Codex from .ci/tools"]
fn codex() {
    check("codex");
}

#[test]
#[ignore = "needs bubblewrap, and Gemini CLI from .ci/tools"]
fn gemini_cli() {
    check("gemini-cli");
}

#[test]
#[ignore = "needs bubblewrap, and OpenCode from .ci/tools"]
fn opencode() {
    check("opencode");
}

#[test]
fn the_printed_command_serves_the_same_skills_from_any_folder() {
    let project = Project::new().skill("tea", "Brew tea.", "Boil water.");
    project.run(&["bundle", "-o", "brewer"]).exits(0);
    let mut bundle = project.program(project.path("brewer").to_str().unwrap());
    bundle.args(["--config", "claude-code"]);
    for mut command in
        [project.command(&["skills", "serve", "--config=gemini-cli", "--", "skills/tea"]), bundle]
    {
        let server = Run::of(&mut command).exits(0).json()["mcpServers"]["skills"].take();
        let mut command = Command::new(server["command"].as_str().unwrap());
        command.args(server["args"].as_array().unwrap().iter().filter_map(Value::as_str)).current_dir("/");
        assert_eq!(Server::start(&mut command).ask("prompts/list", json!({}))["prompts"][0]["name"], "tea");
    }
    project.run(&["serve", "missing", "--config", "codex"]).exits(1).remarks("[no-skills]");
}

#[test]
#[ignore = "needs Landlock"]
fn a_variable_is_passed_on_by_its_name_and_not_its_value() {
    let project = Project::new().skill("tea", "Brew tea.", "Boil water.");
    for (client, line) in [("codex", r#"env_vars = ["KEY"]"#), ("gemini-cli", r#""KEY": "$KEY""#)] {
        let mut command = project.command(&["serve", "--scripts", "--env", "KEY", "--config", client]);
        let settings = Run::of(command.env("KEY", "s3cret")).exits(0).stdout;
        assert!(settings.contains(line) && !settings.contains("s3cret"), "{settings}");
    }
}

#[test]
#[ignore = "needs Landlock"]
fn on_stdio_an_output_has_a_path_that_outlives_the_server() {
    let project = Project::new().skill("tea", "Brew tea.", "").file("tmp/other", "");
    let project = project.file("skills/tea/run.sh", "mkdir outputs/a; echo brewed > 'outputs/a/b c'");
    let mut server =
        Server::start(project.command(&["serve", "--scripts"]).env("TMPDIR", project.path("tmp")));
    let answer = server.ask(
        "tools/call",
        json!({"name": "run_skill_script", "arguments": {"name": "tea", "path": "run.sh"}}),
    );
    assert_eq!(answer["content"][1]["type"], "resource_link");
    assert_eq!(server.hang_up(), Some(0));
    // The next server clears away what earlier ones have left.
    Run::of(project.command(&["serve", "--scripts"]).env("TMPDIR", project.path("tmp"))).exits(0);
    let path = answer["content"][0]["text"].as_str().unwrap().rsplit('`').nth(1).unwrap();
    assert!(path.ends_with("/a/b c"), "{path}");
    assert_eq!(project.read(path), "brewed\n");
}

#[test]
#[ignore = "needs Landlock"]
fn a_later_output_replaces_its_saved_copy_unless_the_user_has_edited_that() {
    let project = Project::new().skill("tea", "Brew tea.", "").file("tmp/other", "");
    let project = project.file("skills/tea/run.sh", "echo \"$1\" > outputs/cup");
    let mut server =
        Server::start(project.command(&["serve", "--scripts"]).env("TMPDIR", project.path("tmp")));
    server.initialize();
    let mut brew = |tea: &str| {
        let arguments = json!({"name": "tea", "path": "run.sh", "args": [tea]});
        let answer =
            server.ask_in_session("tools/call", &json!({"name": "run_skill_script", "arguments": arguments}));
        answer["content"][0]["text"].as_str().unwrap().rsplit('`').nth(1).unwrap().to_owned()
    };
    let first = brew("green");
    assert_eq!(brew("jasmine"), first);
    std::fs::write(&first, "jasmine, with honey\n").unwrap();
    let second = brew("mint");
    assert_eq!([project.read(&first), project.read(&second)], ["jasmine, with honey\n", "mint\n"]);
}
