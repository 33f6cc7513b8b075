//! The discovery tools, under a model's calls and mistakes.

use serde_json::{Value, json};
use skills_runtime::{SkillDiscoveryToolset, SkillSet, ToolOutput};

use crate::support::{LIBRARY, awkward_text, for_each_seed, set_of, skill};

fn call(set: &SkillSet, tool: &str, arguments: &Value) -> ToolOutput {
    SkillDiscoveryToolset::new(set).call(tool, arguments)
}

fn read(path: &str) -> ToolOutput {
    call(&LIBRARY, "load_skill_resource", &json!({"name": "billing", "path": path}))
}

#[test]
fn loading_gives_the_instructions_and_the_files() {
    let output = call(&LIBRARY, "load_skill", &json!({"skill_name": "billing"}));
    assert!(
        output.text().starts_with("Follow [the policy]") && output.text().contains("\nscripts/total.sh\n")
    );
    assert_eq!(call(&LIBRARY, "load_skill", &json!({"name": 404})).text(), "Apologise.");
}

#[test]
fn a_path_can_be_written_in_many_ways() {
    for path in
        ["./references/policy.md", "references\\policy.md", "{baseDir}/scripts/../references/policy.md"]
    {
        assert_eq!(read(path).text(), "Refunds over 100 need approval.\n");
    }
    let aliased = json!({"skill_name": "billing", "file_path": "references/policy.md"});
    assert_eq!(call(&LIBRARY, "load_skill_resource", &aliased), read("references/policy.md"));
    assert_eq!(read("references/").text(), "references/policy.md (32 bytes)");
    assert_eq!(read("SKILL.md").text(), LIBRARY.find("billing").unwrap().source());
    assert!(read("logo.png").text().contains("Type: `png`. Size: 10 bytes"));
}

#[test]
fn a_mistake_gets_an_answer_that_mends_it() {
    let resource = |path| json!({"name": "billing", "path": path});
    for (tool, arguments, advice) in [
        ("load_skill", json!({"name": "Biling"}), "the nearest: `billing`"),
        ("load_skill", json!({}), "`name` is missing"),
        ("load_skill", json!({"name": ["billing"]}), "must be a string"),
        ("load_skill", json!("billing"), "must be a JSON object"),
        ("load_skills", json!({}), "the nearest: `load_skill`"),
        ("billing", json!({}), "is a skill, not a tool"),
        ("list_skills", json!({"page": 2}), "the last is 1"),
        ("list_skills", json!({"page": -1}), "whole number"),
        ("list_skills", json!({"tag": "payment"}), "the nearest: `payments`"),
        ("load_skill_resource", resource("policy.md"), "the nearest: `references/policy.md`"),
        ("load_skill_resource", resource("../pdf/SKILL.md"), "outside the skill"),
        ("load_skill_resource", resource("/etc/passwd"), "outside the skill"),
        (
            "load_skill_resource",
            json!({"name": "pdf", "path": "SKILL.md", "offset": u64::MAX}),
            "past the end",
        ),
    ] {
        let output = call(&LIBRARY, tool, &arguments);
        assert!(output.is_error() && output.text().contains(advice), "{tool} {arguments}: {output}");
    }
}

#[test]
fn a_hidden_skill_is_in_no_answer() {
    assert!(call(&LIBRARY, "load_skill", &json!({"name": "secret-ops"})).is_error());
    for (tool, arguments) in [
        ("list_skills", json!({})),
        ("list_skills", json!({"tag": "deploy"})),
        ("load_skill", json!({"name": "secret-op"})),
    ] {
        let output = call(&LIBRARY, tool, &arguments);
        assert!(!output.text().contains("secret-ops") && !output.text().contains("deploys"), "{output}");
    }
}

#[test]
fn the_pages_of_a_file_add_up_to_it() {
    let text = "日本語のテキスト\n".repeat(3000);
    let set = set_of([skill("a").resource("big.txt", text.clone())]);
    let mut whole = String::new();
    while whole.len() < text.len() {
        let arguments = json!({"name": "a", "path": "big.txt", "offset": whole.len().to_string()});
        let output = call(&set, "load_skill_resource", &arguments);
        let (page, note) = output.text().split_once("\n[Bytes ").unwrap_or((output.text(), ""));
        whole.push_str(page);
        assert!(
            page.len() <= 16 << 10 && (note.is_empty() || note.contains(&format!("offset {}", whole.len())))
        );
    }
    assert_eq!(whole, text);
}

#[test]
fn answers_do_not_grow_with_the_set() {
    let crowded = (0..300).fold(skill("crowded"), |skill, index| skill.resource(format!("f/{index}.md"), ""));
    let set = set_of((0..59).map(|index| skill(&format!("s{index}"))).chain([crowded]));
    let listed = |page| call(&set, "list_skills", &json!({"page": page})).text().matches("<skill ").count();
    assert_eq!([1, 2, 3].map(listed), [25, 25, 10]);
    assert!(call(&set, "load_skill", &json!({"name": "crowded"})).text().contains("200 more not shown"));
    assert!(call(&set, "load_skill", &json!({"name": "x".repeat(1 << 20)})).text().len() < 400);
}

#[test]
fn no_path_reaches_another_skill() {
    let set = set_of([skill("a").resource("word", "own"), skill("word").resource("word", "foreign")]);
    for_each_seed(500, |rng| {
        let path = format!("{}/word", &awkward_text(rng)[1..]);
        let output = call(&set, "load_skill_resource", &json!({"name": "a", "path": path}));
        assert!(output.is_error() || output.text() == "own", "{path:?}: {output}");
    });
}

#[test]
fn every_path_that_is_shown_can_be_loaded() {
    let skills = set_of([skill("a").resource("<b>.md", "text").resource("Q&A.md", "text")]);
    let toolset = SkillDiscoveryToolset::new(&skills);
    let shown = toolset.call("load_skill", &json!({"name": "a"}));
    for path in ["&lt;b&gt;.md", "Q&A.md"] {
        assert!(shown.text().lines().any(|line| line == path), "{shown}");
        assert_eq!(toolset.call("load_skill_resource", &json!({"name": "a", "path": path})).text(), "text");
    }
}

#[test]
fn long_instructions_come_in_pages_of_whole_lines() {
    let text = (0..4000).map(|number| format!("Rule {number}: café first.")).collect::<Vec<_>>().join("\n");
    let set = set_of([skill("a").instructions(text.as_str())]);
    let mut whole = String::new();
    for is_last in [false, false, true] {
        let output = call(&set, "load_skill", &json!({"name": "a", "offset": whole.len()}));
        let (page, note) = output.text().split_once("\n[Bytes ").unwrap_or((output.text(), ""));
        whole += page;
        assert!(page.len() <= 32 << 10 && page.starts_with("Rule "));
        assert_eq!(note.contains(&format!("offset {}", whole.len())), !is_last, "{note}");
    }
    assert_eq!(whole, text);
}
