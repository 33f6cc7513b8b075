//! Skills as prompts, and their arguments.

use serde_json::{Value, json};
use skills_mcp::Server;
use skills_runtime::{Activation, Guardrail, Loader, Resource, SkillSet, Verdict};

use crate::fixture::{load, runtime, server, skill};
use crate::stream::Client;
use crate::wire::{HANDSHAKE, column, text};

/// A client of the skill `a`, with these further lines of frontmatter and this body.
async fn client_of(fields: &str, body: &str) -> Client {
    named_client_of("test", fields, body).await
}

async fn named_client_of(name: &str, fields: &str, body: &str) -> Client {
    let file = Resource::new("SKILL.md", format!("---\nname: a\ndescription: b\n{fields}\n---\n{body}"));
    let (skills, _) = Loader::new().load_files("a", &[file]).unwrap();
    Client::connect_as(Server::from_skills(&skills).unwrap(), name, HANDSHAKE).await.0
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
        ("argument-hint: x", "$0|$1", "don't stop", "don't|stop"),
        ("argument-hint: x", r"\$0 \\$0 \$x $0x $ARGUMENTSX", "a", r"$0 \\a \$x $0x $ARGUMENTSX"),
        ("", "Charge $1.50, $0.99 or $2.", "a b c", "Charge $1.50, $0.99 or $2.\n\nARGUMENTS: a b c"),
        ("", "Charge $1.50 for $ARGUMENTS.", "a b", "Charge $1.50 for a b."),
        ("argument-hint: [file]", "Open $1.", "a b", "Open b.\n\nARGUMENTS: a b"),
        (
            "",
            "Free is $0/month, paid $1/day.",
            "plan my launch",
            "Free is $0/month, paid $1/day.\n\nARGUMENTS: plan my launch",
        ),
        ("arguments: pr", "Review $pr.", "7 but be kind", "Review 7.\n\nARGUMENTS: 7 but be kind"),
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
    let mut client = Client::connect(server(runtime()).hidden_prompts(false)).await;
    assert_eq!(names(&mut client).await, "billing");
    for name in ["secret", "payroll", "none"] {
        assert_eq!(prompt(&mut client, name, json!({})).await, Err(json!(-32602)));
    }
    for spelling in ["false", "No", "OFF", "0", "'false'"] {
        let mut for_the_model = client_of(&format!("user-invocable: {spelling}"), "Body.").await;
        assert_eq!(names(&mut for_the_model).await, "");
        assert_eq!(prompt(&mut for_the_model, "a", json!({})).await, Err(json!(-32602)));
    }
}

/// The prompt that `client` gets by giving each argument one of `words`.
async fn word_by_word(client: &mut Client, words: &str) -> String {
    let listed = client.ask("prompts/list", json!({})).await;
    let names = listed["result"]["prompts"][0]["arguments"].as_array().unwrap().iter();
    let arguments = names.map(|argument| argument["name"].as_str().unwrap()).zip(words.split(' ')).collect();
    prompt(client, "a", arguments).await.unwrap()
}

#[tokio::test]
async fn claude_code_has_an_argument_for_each_word_and_its_model_is_told_if_they_run_out() {
    let mut client = named_client_of("claude-code", "arguments: pr", "Review $pr.").await;
    assert_eq!(word_by_word(&mut client, "7").await, "Review 7.");
    assert_eq!(word_by_word(&mut client, "7 but be kind").await, "Review 7.\n\nARGUMENTS: 7 but be kind");
    assert!(word_by_word(&mut client, &"word ".repeat(99)).await.ends_with("has all of them.]"));
}

#[tokio::test]
async fn gemini_cli_has_one_required_argument_for_all_the_words() {
    let mut client = named_client_of("gemini-cli-mcp-client", "arguments: pr branch", "$branch|$pr").await;
    let listed = client.ask("prompts/list", json!({})).await;
    let whole = json!({"name": "arguments", "description": "pr branch", "required": true});
    assert_eq!(listed["result"]["prompts"][0]["arguments"], json!([whole]));
    assert_eq!(prompt(&mut client, "a", json!({"arguments": "7 main"})).await.unwrap(), "main|7");
}

#[tokio::test]
async fn opencode_is_given_no_text_that_it_would_rewrite_or_run() {
    let referral = "Call `load_skill` with the name \"a\", and follow its instructions.\n\nARGUMENTS: $1";
    for (body, expected) in [
        ("Mail a@example.com about $ARGUMENTS.", "Mail a@example.com about $1."),
        ("It is $0/month.", referral),
        ("Today is !`date`.", referral),
        ("Read @notes.txt first.", referral),
    ] {
        assert_eq!(word_by_word(&mut named_client_of("opencode", "", body).await, "$1").await, expected);
    }
}

#[tokio::test]
async fn a_prompt_activates_its_skill_even_a_hidden_one() {
    let mut client = Client::connect(server(runtime().activation(Activation::OnLoad))).await;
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
    assert_eq!(names(&mut Client::connect(guarded.prompts(true)).await).await, "billing secret");
}

#[tokio::test]
async fn a_change_to_the_prompts_is_announced() {
    let runtime = runtime().build().unwrap();
    let mut client =
        Client::connect(Server::new(runtime.clone()).skills_extension(false).prompts(true)).await;
    runtime.replace_skills(&runtime.skills().overlay(&SkillSet::from(skill("tea", "Boil.")))).unwrap();
    assert_eq!(client.notification().await, "notifications/prompts/list_changed");
    assert_eq!(names(&mut client).await, "billing secret tea");
}
