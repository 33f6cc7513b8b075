//! What a runtime tells an adapter that serves it to others.

use serde_json::json;
use skills_runtime::{Scripts, SkillSet, ToolAnnotations, Verdict, tool};

use super::fixture::{Expect, before, billing, context, open, probe, research, runtime};
use crate::support::{set_of, skill};

/// Read a number.
#[tool(annotations = ToolAnnotations::READ_ONLY)]
fn read_number(text: &str) -> Result<u8, std::num::ParseIntError> {
    text.parse()
}

#[tokio::test]
async fn every_built_in_tool_has_annotations_and_a_function_can_declare_them() {
    let kit = billing().resource("a.sh", "").checklist_item("a", "b");
    let builder =
        runtime([kit]).checklist(true).unloading(true).scripts(Scripts::unconfined()).workspace_tools(true);
    let tools = open(builder.tool(read_number::tool())).await.tools();
    let named = |test: fn(Option<ToolAnnotations>) -> bool| {
        tools
            .iter()
            .filter(|tool| test(tool.annotations()))
            .map(|tool| tool.name().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(named(|annotations| annotations.is_none()), ["pay"]);
    assert_eq!(
        named(|annotations| annotations.is_some_and(|hints| hints.is_read_only())),
        ["list_skills", "load_skill", "load_skill_resource", "search_skills", "read_file", "read_number"]
    );
}

#[tokio::test]
async fn an_added_tool_runs_under_the_guardrails_for_all_in_that_handles_sessions() {
    let runtime =
        runtime([billing()]).guardrail_for_all(before("ask", Verdict::ask("sure?"))).build().unwrap();
    let extended = runtime.with_tool(probe("ping")).unwrap();
    assert!(extended.with_tool(probe("ping")).is_err() && extended.with_tool(probe("pay")).is_err());
    runtime.replace_skills(&set_of([research()])).unwrap();

    assert_eq!(runtime.session(context()).await.offered(), ["find"]);
    let session = extended.session(context()).await;
    assert_eq!(session.offered(), ["find", "ping"]);
    let pending = session.held("ping", json!({})).await;
    assert_eq!(session.resolve(pending, true).await.unwrap().text(), "ping");
}

#[tokio::test]
async fn the_revision_changes_only_with_the_enabled_skills() {
    let set = |open: &str, closed: &str| -> SkillSet {
        set_of([
            skill("open").instructions(open),
            skill("closed").instructions(closed),
            skill("secret").hidden(true),
        ])
    };
    let builder = skills_runtime::SkillRuntime::builder(&set("a", "a")).discovery(true);
    let runtime = builder.enabled("closed", |_| false).build().unwrap();
    let session = runtime.session(context()).await;
    assert!(session.enabled_skills().names().eq(["open", "secret"]));
    for (skills, changes) in [(set("a", "a"), false), (set("a", "b"), false), (set("b", "b"), true)] {
        let before = session.skills_revision();
        runtime.replace_skills(&skills).unwrap();
        session.start_run().await;
        assert_eq!(session.skills_revision() != before, changes);
    }
}
