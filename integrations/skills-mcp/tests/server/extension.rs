//! The Skills extension.

use serde_json::{Value, json};
use skills_mcp::Server;
use skills_runtime::{Guardrail, SkillRuntime, SkillSet, Verdict};

use crate::fixture::{runtime, server, skill};
use crate::stream::Client;
use crate::wire::{STATELESS, column};

const ODD_NAME: &str = "skill://billing/references/a%20b%23%C3%BC.md";

fn at(uri: &str) -> Value {
    json!({"uri": uri})
}

#[tokio::test]
async fn an_entry_lists_every_file_with_its_digest() {
    let mut client = Client::new(server(runtime()), STATELESS);
    let listing = client.ask("skills/list", json!({})).await;
    assert_eq!(column(&listing, "skills", "uri"), ["skill://billing/SKILL.md"]);
    assert_eq!(listing["result"]["cacheScope"], "private");

    let entry = &listing["result"]["skills"][0];
    assert_eq!(entry["frontmatter"]["description"], "Invoices.");
    assert_eq!(entry["resources"].as_array().unwrap().len(), 4);
    // SHA-256's published test vector for "abc".
    let digest = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(entry["resources"][2], json!({"uri": ODD_NAME, "digest": digest, "size": 3}));
    assert_eq!(&client.ask("skills/get", at("skill://billing/SKILL.md")).await["result"]["skill"], entry);
}

#[tokio::test]
async fn files_are_read_as_text_or_as_bytes() {
    let mut client = Client::connect(server(runtime())).await;
    let text = client.ask("resources/read", at(ODD_NAME)).await;
    assert_eq!(
        text["result"]["contents"],
        json!([{"uri": ODD_NAME, "mimeType": "text/markdown", "text": "abc"}])
    );
    let logo = "skill://billing/assets/logo.png";
    let bytes = client.ask("resources/read", at(logo)).await;
    assert_eq!(bytes["result"]["contents"], json!([{"uri": logo, "mimeType": "image/png", "blob": "if8A"}]));
}

#[tokio::test]
async fn a_directory_gives_its_direct_children() {
    let mut client = Client::new(server(runtime()), STATELESS);
    let root = client.ask("resources/directory/read", at("skill://billing")).await;
    assert_eq!(column(&root, "resources", "name"), ["billing", "assets", "references"]);
    let references = client.ask("resources/directory/read", at("skill://billing/references")).await;
    assert_eq!(column(&references, "resources", "uri"), [ODD_NAME, "skill://billing/references/old"]);
    assert_eq!(column(&references, "resources", "mimeType"), ["text/markdown", "inode/directory"]);
    let file = client.ask("resources/directory/read", at("skill://billing/SKILL.md")).await;
    assert_eq!(file["error"]["code"], -32602);
}

#[tokio::test]
async fn a_disabled_or_hidden_skill_is_answered_as_one_that_does_not_exist() {
    let mut client = Client::new(server(runtime()), STATELESS);
    assert_eq!(column(&client.ask("resources/list", json!({})).await, "resources", "name"), ["billing"]);
    for method in ["skills/get", "resources/read", "resources/directory/read"] {
        for path in ["", "/SKILL.md", "/rates.csv"] {
            let absent = client.ask(method, at(&format!("skill://absent{path}"))).await["error"].take();
            assert_eq!(absent["code"], -32602);
            for name in ["payroll", "secret"] {
                let error = client.ask(method, at(&format!("skill://{name}{path}"))).await["error"].take();
                assert_eq!(error.to_string().replace(name, "absent"), absent.to_string());
            }
        }
        for uri in ["", "skill://", "skill://%ff/SKILL.md", "skill://billing/../secret/SKILL.md", "billing"] {
            assert_eq!(client.ask(method, at(uri)).await["error"]["code"], -32602, "{method} {uri}");
        }
    }
}

#[tokio::test]
async fn files_are_not_served_past_a_guardrail_or_without_discovery_unless_asked_for() {
    let redact = Guardrail::output("redact", |_, _| async { Verdict::replace("[redacted]") });
    for server in [server(runtime().guardrail_for_all(redact)), server(runtime().discovery(false))] {
        let mut closed = Client::new(server.clone(), STATELESS);
        let capabilities = closed.ask("server/discover", json!({})).await["result"]["capabilities"].take();
        assert_eq!(capabilities, json!({"tools": {"listChanged": true}}));
        let mut open = Client::new(server.skills_extension(true), STATELESS);
        for method in ["skills/list", "skills/get", "resources/list", "resources/read"] {
            assert_eq!(closed.ask(method, at("skill://billing/SKILL.md")).await["error"]["code"], -32601);
            assert!(open.ask(method, at("skill://billing/SKILL.md")).await["result"].is_object());
        }
    }
}

#[tokio::test]
async fn a_large_set_comes_in_pages() {
    let skills = SkillSet::new((0..400).map(|number| skill(&format!("s{number:03}"), ""))).unwrap();
    let expected: Vec<_> = skills.names().map(|name| format!("skill://{name}/SKILL.md")).collect();
    let mut client = Client::connect(Server::from_skills(&skills).unwrap()).await;
    for list in ["skills", "resources"] {
        let method = format!("{list}/list");
        let first = client.ask(&method, json!({})).await;
        let second = client.ask(&method, json!({"cursor": first["result"]["nextCursor"]})).await;
        assert_eq!([column(&first, list, "uri"), column(&second, list, "uri")].concat(), expected);
        assert!(second["result"]["nextCursor"].is_null());
        assert_eq!(client.ask(&method, json!({"cursor": "7"})).await["error"]["code"], -32602);
    }
}

#[tokio::test]
async fn a_replaced_skill_gets_new_digests() {
    let runtime = SkillRuntime::builder(&skill("tea", "Boil.").into()).discovery(true).build().unwrap();
    let mut client = Client::connect(Server::new(runtime.clone())).await;
    let digest = |mut response: Value| response["result"]["skill"]["resources"][0]["digest"].take();
    let before = digest(client.ask("skills/get", at("skill://tea/SKILL.md")).await);
    runtime.replace_skills(&skill("tea", "Brew.").into()).unwrap();
    let after = digest(client.ask("skills/get", at("skill://tea/SKILL.md")).await);
    assert!(after.is_string() && after != before);
}
