//! Files and pictures, to and from a client.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use skills_mcp::{Http, Server};
use skills_runtime::{Guardrail, Scripts, Skill, SkillRuntimeBuilder, ToolCall, Verdict};

use crate::fixture::{runtime, server};
use crate::stream::Client;
use crate::web::Web;
use crate::wire::{column, text};

/// One transparent pixel.
const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

fn with_workspace() -> SkillRuntimeBuilder {
    runtime().scripts(Scripts::unconfined()).workspace_tools(true)
}

fn upload(name: &str, content: &str) -> Value {
    json!({"name": "upload_file", "arguments": {"name": name, "content": content}})
}

fn copy() -> Value {
    json!({"name": "bash", "arguments": {"command": "cp uploads/a.png 'outputs/b #1.png'"}})
}

#[tokio::test]
async fn a_file_goes_up_and_comes_back_to_that_session_alone() {
    let web = Web::serve(server(with_workspace().images(true)).file_transfer(true), Http::new()).await;
    let (client, other) = (web.connect().await.unwrap(), web.connect().await.unwrap());
    let wrapped = format!("{}\n{}", &PNG[..76], PNG[76..].trim_end_matches('='));
    assert_eq!(client.call(upload("a.png", &wrapped)).await, "Wrote 70 bytes to `uploads/a.png`.");

    let link = client.ask("tools/call", copy()).await["result"]["content"][1].take();
    assert_eq!((&link["type"], &link["name"]), (&json!("resource_link"), &json!("b #1.png")));
    let uri = link["uri"].as_str().unwrap();
    let read = client.ask("resources/read", json!({"uri": uri})).await;
    assert_eq!(
        (column(&read, "contents", "blob"), column(&read, "contents", "mimeType")),
        (vec![PNG], vec!["image/png"])
    );

    other.call(upload("a.png", PNG)).await;
    other.call(copy()).await;
    let unlinked = uri.replace("outputs/b%20%231", "uploads/a");
    for (client, uri) in [(&other, uri), (&client, &unlinked)] {
        assert_eq!(client.ask("resources/read", json!({"uri": uri})).await["error"]["code"], -32002);
    }

    let look = json!({"name": "read_file", "arguments": {"path": "uploads/a.png"}});
    let picture = json!({"type": "image", "data": PNG, "mimeType": "image/png"});
    assert_eq!(client.ask("tools/call", look).await["result"]["content"][1], picture);
}

#[tokio::test]
async fn a_session_outlasts_the_idle_timeout_until_its_files_are_fetched() {
    let parent = tempfile::tempdir().unwrap();
    let runtime = runtime().scripts(Scripts::unconfined().workspaces_in(parent.path())).workspace_tools(true);
    let http = Http::new().max_sessions(2).idle_timeout(Duration::from_secs(1));
    let web = Web::serve(server(runtime).file_transfer(true), http).await;
    let until_workspaces_are = async |count| {
        while parent.path().read_dir().unwrap().count() != count {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let owed = web.connect().await.unwrap();
    owed.call(upload("a.png", PNG)).await;
    let link = owed.ask("tools/call", copy()).await["result"]["content"][1].take();
    // The second of these takes the place of the first, though another session has been idle for longer.
    for _ in 0..2 {
        web.connect().await.unwrap().call(upload("a.png", PNG)).await;
    }
    tokio::time::timeout(Duration::from_mins(1), until_workspaces_are(1)).await.unwrap();

    let read = owed.ask("resources/read", json!({"uri": link["uri"]})).await;
    assert_eq!(column(&read, "contents", "blob"), [PNG]);
    tokio::time::timeout(Duration::from_mins(1), until_workspaces_are(0)).await.unwrap();
    assert_eq!(owed.status().await, 404);
}

#[tokio::test]
async fn an_upload_is_checked_and_runs_under_the_guardrails_for_all() {
    let no_programs = Guardrail::input("no_programs", |call: ToolCall| async move {
        if call.arguments()["name"] == "a.exe" { Verdict::reject("no programs") } else { Verdict::allow() }
    });
    let mut client =
        Client::connect(server(with_workspace().guardrail_for_all(no_programs)).file_transfer(true)).await;
    for (call, mistake) in [
        (upload("a.exe", PNG), "no programs"),
        (upload("../a", PNG), "cannot be the name of a file"),
        (upload("a", "not base64!"), "is not base64"),
    ] {
        let answer = client.call(call).await;
        assert!(answer["result"]["isError"] == true && text(&answer).contains(mistake), "{answer}");
    }
    let skill = client.ask("resources/read", json!({"uri": "skill://billing/SKILL.md"})).await;
    assert_eq!(skill["error"]["code"], -32002, "the guardrail keeps the extension off");
}

#[tokio::test]
async fn an_answer_has_at_most_a_hundred_links() {
    let mut client = Client::connect(server(with_workspace()).file_transfer(true)).await;
    let many = json!({"name": "bash", "arguments": {"command": "cd outputs; seq 150 | xargs touch"}});
    let answer = client.call(many).await;
    assert_eq!(
        column(&answer, "content", "type"),
        [&["text"][..], &["resource_link"; 100], &["text"]].concat()
    );
}

#[tokio::test]
async fn scripts_alone_give_links_in_the_form_that_the_revision_knows() {
    for (revision, kind) in [("2025-06-18", "resource_link"), ("2025-03-26", "text"), ("2024-11-05", "text")]
    {
        let (mut client, _) = Client::connect_as(server(with_workspace()), "test", revision).await;
        assert!(!client.has_tool("upload_file").await);
        let made = client.call(json!({"name": "bash", "arguments": {"command": "echo b > outputs/a"}})).await;
        assert_eq!(column(&made, "content", "type"), ["text", kind]);
        let link = &made["result"]["content"][1];
        let uri = link["uri"].as_str().or_else(|| link["text"].as_str()?.rsplit(' ').next());
        assert_eq!(
            column(&client.ask("resources/read", json!({"uri": uri})).await, "contents", "text"),
            ["b\n"]
        );
    }
}

#[tokio::test]
async fn over_http_scripts_turn_sessions_on() {
    let web = Web::serve(server(runtime().scripts(Scripts::unconfined())), Http::new()).await;
    let supported = web.ask("server/discover", json!({})).await["error"]["data"]["supported"].to_string();
    assert!(supported.contains("2025-11-25") && !supported.contains("2026-07-28"), "{supported}");
}

#[tokio::test]
async fn source_code_is_not_served_as_a_video() {
    let skill = Skill::builder("a", "b").resource("a.ts", "let a;").resource("go.mod", "module a");
    let skill = skill.resource("clip.ts", BASE64_STANDARD.decode(PNG).unwrap()).resource("a.json", "{}");
    let mut client = Client::connect(Server::from_skills(&skill.build().unwrap().into()).unwrap()).await;
    let listing = client.ask("resources/directory/read", json!({"uri": "skill://a"})).await;
    let types = column(&listing, "resources", "mimeType");
    assert_eq!(types[..3], ["text/markdown", "application/json", "text/plain"]);
    assert!(types[3].starts_with("video/") && types[4] == "text/plain", "{types:?}");
}
