//! Skills as prompts, and their arguments.

use serde_json::{Value, json};
use skills_mcp::Server;
use skills_runtime::{Activation, Guardrail, Loader, Resource, SkillSet, Verdict};

use crate::fixture::{load, runtime, server, skill};
use crate::stream::Client;
use crate::wire::{column, text};

/// A client of the skill `a`, with these further lines of frontmatter and this body.
async fn client_of(fields: &str, body: &str) -> Client {
    let file = Resource::new("SKILL.md", format!("---\nname: a\ndescription: b\n{fields}\n---\n{body}"));
    let (skills, _) = Loader::new().load_files("a", &[file]).unwrap();
    Client::connect(Server::from_skills(&skills).unwrap()).await
}

async fn prompt(client: &mut Client, name: &str, arguments: Value) -> Result<String, Value> {
    let answer = client.ask("prompts/get", json!({"name": name, "arguments": arguments})).await;
    let text = answer["result"]["messages"][0]["content"]["text"].as_str();
    text.map(str::to_owned).ok_or(answer["error"]["code"].clone())
}

async fn names(client: &mut Client) -> String {
    column(&client.ask("prompts/list", json!({})).await, "prompts", "name").join(" ")
}

#[tokio::test]
async fn the_input_fills_the_placeholders_once() {
    for (fields, body, input, expected) in [
        ("", "Fix $ARGUMENTS.", "#1 $0", "Fix #1 $0."),
        ("", "Fix $ARGUMENTS.", "", "Fix ."),
        ("", "$0|$ARGUMENTS[1]|$2|$3", r#""a b" #7 'c'"#, "a b|#7|c|$3"),
        ("", "$0|$1", "don't stop", "don't|stop"),
        ("", r"\$0 \\$0 \$x $0x $ARGUMENTSX", "a", r"$0 \\a \$x $0x $ARGUMENTSX"),
        ("", "Charge $1.50, $0.99 or $2.", "a b c", "Charge $1.50, $0.99 or $2.\n\nARGUMENTS: a b c"),
        ("", "Charge $1.50 for $ARGUMENTS.", "a b", "Charge $1.50 for a b."),
        ("argument-hint: [file]", "Open $1.", "a b", "Open b."),
        ("arguments: pr pr-title", "$pr-title|$pr|$prs|$HOME", "1 x", "x|1|$prs|$HOME"),
    ] {
        let mut client = client_of(fields, body).await;
        assert_eq!(prompt(&mut client, "a", json!({"arguments": input})).await.unwrap(), expected);
        assert_eq!(text(&client.call(load("a")).await), body);
    }
}

#[tokio::test]
async fn named_arguments_are_listed_and_may_be_left_out() {
    let mut client =
        client_of("arguments: [issue, branch]", "[$issue] [$branch] [$0] [$1] [$ARGUMENTS]").await;
    let listed = client.ask("prompts/list", json!({})).await;
    let optional = |name| json!({"name": name, "required": false});
    assert_eq!(listed["result"]["prompts"][0]["arguments"], json!([optional("issue"), optional("branch")]));
    assert_eq!(
        prompt(&mut client, "a", json!({"branch": "a b"})).await.unwrap(),
        "[] [a b] [$0] [a b] [a b]"
    );
    assert_eq!(prompt(&mut client, "a", json!({"brunch": "x"})).await, Err(json!(-32602)));
}

#[tokio::test]
async fn only_skills_that_the_user_may_call_are_prompts() {
    let mut client = Client::connect(server(runtime())).await;
    assert_eq!(names(&mut client).await, "billing");
    for name in ["secret", "payroll", "none"] {
        assert_eq!(prompt(&mut client, name, json!({})).await, Err(json!(-32602)));
    }
    let mut for_the_model = client_of("user-invocable: false", "Body.").await;
    assert_eq!(names(&mut for_the_model).await, "");
    assert_eq!(prompt(&mut for_the_model, "a", json!({})).await, Err(json!(-32602)));
}

#[tokio::test]
async fn a_prompt_activates_its_skill_even_a_hidden_one() {
    let mut client =
        Client::connect(server(runtime().activation(Activation::OnLoad)).hidden_prompts(true)).await;
    assert_eq!(names(&mut client).await, "billing secret");
    assert!(prompt(&mut client, "billing", json!({})).await.unwrap().starts_with("Check the number first."));
    assert!(client.has_tool("invoice").await);
    assert!(prompt(&mut client, "secret", json!({})).await.unwrap().contains("rates.csv"));
    let read = json!({"name": "load_skill_resource", "arguments": {"name": "secret", "path": "rates.csv"}});
    assert_eq!(text(&client.call(read).await), "2");
}

#[tokio::test]
async fn prompts_are_off_where_they_would_bypass_a_guardrail() {
    let guarded =
        server(runtime().guardrail_for_all(Guardrail::input("log", |_| async { Verdict::allow() })));
    let mut client = Client::connect(guarded.clone()).await;
    assert_eq!(names(&mut client).await, "");
    assert_eq!(prompt(&mut client, "billing", json!({})).await, Err(json!(-32601)));
    assert_eq!(names(&mut Client::connect(guarded.prompts(true)).await).await, "billing");
}

#[tokio::test]
async fn a_change_to_the_prompts_is_announced() {
    let runtime = runtime().build().unwrap();
    let mut client =
        Client::connect(Server::new(runtime.clone()).skills_extension(false).prompts(true)).await;
    runtime.replace_skills(&runtime.skills().overlay(&SkillSet::from(skill("tea", "Boil.")))).unwrap();
    assert_eq!(client.notification().await, "notifications/prompts/list_changed");
    assert_eq!(names(&mut client).await, "billing tea");
}
