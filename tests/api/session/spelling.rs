//! The guardrails of a built-in tool see the name and the path that the tool will use.

use fastrand::Rng;
use serde_json::json;
use skills_runtime::{Guardrail, Scripts, SessionState, SkillRuntimeBuilder, ToolCall, Verdict};

use super::fixture::{Expect, assert_has, before, context, open, runtime, tell};
use crate::support::skill;

fn builder() -> SkillRuntimeBuilder {
    let kit = skill("kit").tag("Office").checklist_item("sign", "Sign it");
    let kit =
        ["private/n.md", "private/é.md", " a/b", "a"].iter().fold(kit, |kit, &path| kit.resource(path, path));
    runtime([kit]).checklist(true).scripts(Scripts::unconfined()).workspace_tools(true)
}

#[tokio::test]
async fn every_built_in_tool_shows_its_guardrails_one_spelling() {
    let session = open(builder().guardrail_for_all(tell())).await;
    let file = |path| json!({"name": "kit", "path": path});
    for (tool, written, seen) in [
        ("load_skill", json!({"skill": "ｋｉｔ"}), json!({"name": "kit"})),
        ("list_skills", json!({"tag": " OFFICE", "page": "1.0"}), json!({"tag": "Office", "page": 1})),
        ("load_skill_resource", json!({"name": "ｋｉｔ", "path": "./private/n.md"}), file("private/n.md")),
        ("load_skill_resource", file("${CLAUDE_SKILL_DIR}\\private/e\u{301}.md "), file("private/é.md")),
        ("load_skill_resource", file("a/../private//none"), file("private/none")),
        ("load_skill_resource", file("/"), file(".")),
        (
            "update_check_list",
            json!({"skill_name": "ｋｉｔ", "check_item": "Sign it"}),
            json!({"name": "kit", "id": "sign", "done": true}),
        ),
        (
            "run_skill_script",
            json!({"name": "ｋｉｔ", "path": "./a", "args": r#"["${CLAUDE_SKILL_DIR}/a", 1]"#}),
            json!({"name": "kit", "path": "a", "args": ["{baseDir}/a", "1"]}),
        ),
        (
            "write_file",
            json!({"path": "./{baseDir}/notes/x", "content": "[1]"}),
            json!({"path": "skills/kit/notes/x", "content": "[1]"}),
        ),
        (
            "edit_file",
            json!({"file_path": "./a", "old_string": "a", "new_string": "b", "replace_all": "true"}),
            json!({"path": "a", "old_string": "a", "new_string": "b", "replace_all": true}),
        ),
    ] {
        assert_eq!(session.seen(tool, written).await, Some(seen));
    }
}

fn awkward_path(rng: &mut Rng) -> String {
    const PIECES: [&str; 13] = [
        "./",
        "../",
        "/",
        "\\",
        " ",
        ".",
        "{baseDir}/",
        "${CLAUDE_SKILL_DIR}/",
        "a",
        "a/",
        "b",
        "private/",
        "n.md",
    ];
    (0..rng.usize(..7)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

#[tokio::test]
async fn a_path_in_its_one_spelling_stays_as_it_is() {
    let session = open(builder().guardrail_for_all(tell())).await;
    for tool in ["load_skill_resource", "run_skill_script", "read_file"] {
        let mut accepted = 0;
        for seed in 0..2000 {
            let path = awkward_path(&mut Rng::with_seed(seed));
            let written = if tool == "read_file" {
                json!({"path": path})
            } else {
                json!({"name": "kit", "path": path})
            };
            if let Some(seen) = session.seen(tool, written).await {
                assert_eq!(session.seen(tool, seen.clone()).await, Some(seen), "{tool} of {path:?}");
                accepted += 1;
            }
        }
        assert!(accepted > 20, "{tool} took {accepted} paths");
    }
}

#[tokio::test]
async fn no_spelling_reads_a_file_that_a_guardrail_closes() {
    let closed = Guardrail::input("closed", |call: ToolCall| async move {
        let is_private = call.arguments()["path"].as_str().is_some_and(|path| path.starts_with("private/"));
        if is_private { Verdict::reject("closed") } else { Verdict::allow() }
    });
    let session = open(builder().guardrail_for_all(closed)).await;
    for seed in 0..2000 {
        let path = awkward_path(&mut Rng::with_seed(seed)) + "private/n.md";
        let answer = session.error("load_skill_resource", json!({"name": "kit", "path": path})).await;
        assert_ne!(answer, "private/n.md");
    }
}

#[tokio::test]
async fn a_malformed_call_of_a_built_in_tool_is_not_held() {
    let session = open(builder().guardrail_for_all(before("ask", Verdict::ask("sure?")))).await;
    for (tool, arguments, mistake) in [
        ("load_skill", json!({"name": "kat"}), "there is no skill `kat`"),
        ("load_skill_resource", json!({"name": "kit", "path": "../a"}), "outside the skill"),
        ("update_check_list", json!({"name": "kit", "id": "send"}), "there is no checklist item"),
        ("write_file", json!({"path": "a"}), "`content` is missing"),
        ("read_file", json!({"path": "/etc/hosts"}), "outside the workspace"),
        ("bash", json!({"command": ["ls"]}), "must be a string"),
    ] {
        assert_has(&session.error(tool, arguments).await, mistake);
    }
}

#[tokio::test]
async fn a_held_call_that_now_resolves_to_another_path_is_judged_again() {
    let arguments = json!({"name": "kit", "path": "./private/n.md"});
    let held = json!({"id": "1", "tool": "load_skill_resource", "arguments": arguments, "reason": "", "passed": ["tell"]});
    let stored = json!({"version": 1, "active": [], "failures": {}, "aborted": null, "pending": [held]});
    let state: SessionState = serde_json::from_value(stored).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let runtime =
        builder().guardrail_for_all(tell()).approval_store(skills_runtime::FolderStore::new(&folder));
    let session = runtime.build().unwrap().resume(context(), state).await.unwrap();
    let answer = session.resolve(session.pending().remove(0), true).await.unwrap();
    assert_has(answer.text(), r#""path":"private/n.md""#);
}
