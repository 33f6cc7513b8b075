//! Instructions, calls and approvals.

use serde_json::json;
use skills_mcp::Server;
use skills_runtime::{Activation, Context, Decision, FolderStore, Skill, SkillSet, Verdict};

use crate::fixture::{User, call, guarded, load, runtime, server, skill, tool};
use crate::stream::Client;
use crate::wire::{self, HANDSHAKE, STATELESS, text};

#[tokio::test]
async fn both_openings_give_the_catalogue_of_what_the_client_may_see() {
    let openings = [(HANDSHAKE, "initialize", wire::initialize()), (STATELESS, "server/discover", json!({}))];
    for (version, method, params) in openings {
        let server = server(runtime()).instructions("Be brief.").identity("acme", "2.0");
        let result = Client::new(server, version).ask(method, params).await["result"].take();
        let instructions = result["instructions"].as_str().unwrap();
        assert!(instructions.contains("Invoices.") && instructions.ends_with("Be brief."), "{instructions}");
        assert!(!instructions.contains("payroll") && !instructions.contains("secret"), "{instructions}");
        assert!(result.to_string().contains(r#""name":"acme""#), "{result}");
        assert_eq!(
            result["capabilities"]["extensions"]["io.modelcontextprotocol/skills"]["directoryRead"],
            true
        );
    }
}

#[tokio::test]
async fn a_set_is_served_with_the_discovery_tools() {
    let mut client = Client::connect(Server::from_skills(&skill("tea", "Boil water.").into()).unwrap()).await;
    assert!(client.has_tool("load_skill_resource").await);
    assert!(text(&client.call(load("tea")).await).contains("Boil water."));

    let mistake = client.call(load("tee")).await;
    assert_eq!(mistake["result"]["isError"], true);
    assert!(text(&mistake).contains("tea"), "{mistake}");
}

#[tokio::test]
async fn missing_and_null_arguments_are_an_empty_object() {
    for mut client in [Client::connect(server(runtime())).await, Client::new(server(runtime()), STATELESS)] {
        assert_eq!(text(&client.call(json!({"name": "invoice", "arguments": null})).await), "invoice");
        assert_eq!(text(&client.call(json!({"name": "invoice"})).await), "invoice");
    }
}

#[tokio::test]
async fn the_context_decides_which_tools_there_are() {
    let mut anyone = Client::connect(server(runtime())).await;
    assert!(!anyone.has_tool("wages").await);
    assert_eq!(anyone.call(call("wages")).await["result"]["isError"], true);

    let mut clerk =
        Client::connect(server(runtime()).context(Context::new().with(User("clerk".into())))).await;
    assert_eq!(text(&clerk.call(call("wages")).await), "wages");
}

#[tokio::test]
async fn a_skills_instructions_come_once_with_its_first_tool_call() {
    let mut client = Client::connect(server(runtime())).await;
    let first = client.call(call("invoice")).await;
    assert!(wire::column(&first, "content", "text")[1].contains("Check the number first."), "{first}");
    assert_eq!(wire::column(&client.call(call("invoice")).await, "content", "text"), ["invoice"]);

    let mut eager = Client::connect(server(runtime().activation(Activation::Eager))).await;
    assert_eq!(wire::column(&eager.call(call("invoice")).await, "content", "text"), ["invoice"]);
}

#[tokio::test]
async fn loading_a_skill_announces_its_tools() {
    let mut client = Client::connect(server(runtime().activation(Activation::OnLoad))).await;
    assert!(!client.has_tool("invoice").await);
    client.call(load("billing")).await;
    assert_eq!(client.notification().await, "notifications/tools/list_changed");
    assert_eq!(wire::column(&client.call(call("invoice")).await, "content", "text"), ["invoice"]);
    assert!(client.has_tool("invoice").await);
    assert!(client.notifications.is_empty(), "{:?}", client.notifications);
}

#[tokio::test]
async fn only_the_program_can_approve_a_call() {
    let server = server(runtime().tool(guarded("refund", || Verdict::ask("over the limit"))));
    let refusal = |why| format!("`refund` was not run: it needs approval (over the limit), {why}");
    let cases = [
        (server.clone(), refusal("and this server has nobody to ask")),
        (server.clone().approve_with(|_, _| async { false }), refusal("which was denied")),
        (
            server.clone().approve_with(|_, _| async { "broken".parse::<bool>().unwrap() }),
            refusal("and no decision came"),
        ),
        (
            server.clone().approve_with(|_, _| async { Decision::deny("it is late") }),
            refusal("and it is late"),
        ),
        (server.clone().approve_with(|_, _| async { Decision::approve().by("clerk") }), "refund".to_owned()),
        (server.approve_with(|_, pending| async move { pending.tool() == "refund" }), "refund".to_owned()),
    ];
    for (server, answer) in cases {
        let response = Client::connect(server).await.call(call("refund")).await;
        assert_eq!(text(&response), answer);
        assert_eq!(response["result"]["isError"], answer != "refund");
    }
}

#[tokio::test]
async fn a_store_that_fails_runs_nothing_and_the_client_does_not_learn_why() {
    let under_a_file = FolderStore::new(concat!(env!("CARGO_MANIFEST_PATH"), "/approvals"));
    let runtime = runtime().tool(guarded("refund", || Verdict::ask("sure?"))).approval_store(under_a_file);
    let mut client = Client::connect(server(runtime).approve_with(|_, _| async { true })).await;
    let response = client.call(call("refund")).await;
    assert_eq!(
        text(&response),
        "`refund` was not run: it needs approval, which cannot be recorded at present"
    );
}

#[tokio::test]
async fn instructions_come_again_only_if_they_are_replaced() {
    let runtime = runtime().build().unwrap();
    let mut client = Client::connect(Server::new(runtime.clone())).await;
    client.call(json!({"name": "load_skill", "arguments": {"skill_name": "billing"}})).await;
    assert_eq!(wire::column(&client.call(call("invoice")).await, "content", "text"), ["invoice"]);

    let billing = Skill::builder("billing", "Invoices.").instructions("Ask first.").allowed_tool("invoice");
    runtime.replace_skills(&billing.build().unwrap().into()).unwrap();
    let answer = client.call(call("invoice")).await;
    assert!(wire::column(&answer, "content", "text")[1].contains("Ask first."), "{answer}");
}

async fn instructions_for(client: &str, count: usize) -> String {
    let skills =
        (0..count).map(|n| Skill::builder(format!("skill-{n:03}"), "word ".repeat(100)).build().unwrap());
    let server = Server::from_skills(&SkillSet::new(skills).unwrap()).unwrap().instructions("Be brief.");
    Client::connect_as(server, client, HANDSHAKE).await.1["instructions"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn the_instructions_fit_what_clients_keep_and_descriptions_go_before_skills() {
    for (count, described, listed) in [(2, 2, 2), (17, 17, 17), (200, 0, 200), (500, 0, 250)] {
        let text = instructions_for("any", count).await;
        let (first, rest) = text.split_once('\n').unwrap();
        assert!(
            first.len() <= 250 && first.contains("`load_skill`") && first.contains(": skill-000, skill-001"),
            "{first}"
        );
        assert!(text.len() <= 4000 && text.ends_with("\n\nBe brief."), "{text}");
        assert_eq!(rest.matches(">word word").count(), described, "{text}");
        assert!(rest.matches("skill-").count() >= listed, "{text}");
        assert_eq!(rest.contains(" more, which"), listed < count, "{text}");
    }
    assert_eq!(instructions_for("opencode", 17).await.matches("word").count(), 1700, "it keeps them all");
}

#[tokio::test]
async fn instructions_that_a_client_would_cut_are_left_to_load_skill() {
    let long = Skill::builder("a", "b").instructions("Rule.\n".repeat(10_000)).tool(tool("work"));
    let mut client = Client::connect(Server::from_skills(&long.build().unwrap().into()).unwrap()).await;
    let answer = client.call(call("work")).await;
    assert!(wire::column(&answer, "content", "text")[1].ends_with("for its instructions, and follow them."));
}

#[tokio::test]
async fn a_tool_that_only_reads_says_so() {
    let listing = Client::connect(server(runtime())).await.ask("tools/list", json!({})).await;
    let annotations = |name: &str| {
        let tools = listing["result"]["tools"].as_array().unwrap();
        tools.iter().find(|tool| tool["name"] == name).unwrap()["annotations"].clone()
    };
    let hints = json!({"readOnlyHint": true, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false});
    assert_eq!((annotations("load_skill"), annotations("invoice")), (hints, json!(null)));
}

#[tokio::test]
async fn instructions_come_again_after_the_skill_was_unloaded() {
    let mut client = Client::connect(server(runtime().unloading(true))).await;
    for _ in 0..2 {
        assert_eq!(wire::column(&client.call(call("invoice")).await, "content", "text").len(), 2);
        client.call(json!({"name": "unload_skill", "arguments": {"name": "billing"}})).await;
    }
}
