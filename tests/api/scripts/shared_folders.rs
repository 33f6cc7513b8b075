//! A path means the same to a script as to every other tool.

use serde_json::json;
use skills_runtime::{Guardrail, ToolCall, Verdict};

use super::{RUN, kit, local, script, session_of, with_tools};
use crate::session::fixture::{Expect, assert_has, open};

#[tokio::test]
async fn uploads_and_outputs_are_the_workspaces() {
    let session = session_of(&[("a.sh", "eval \"$1\"")]).await;
    session.workspace().upload("in", "text").await.unwrap();
    for (line, made) in [
        ("mkdir -p outputs; cp uploads/in outputs/a", "outputs/a"),
        ("cp ../../uploads/in ../../outputs/b", "outputs/b"),
        ("rm -rf outputs; mkdir outputs; cp uploads/in outputs/c", "outputs/c"),
        ("cp uploads/in outputs/d", "outputs/d"),
    ] {
        assert_eq!(
            session.ok(RUN, script("a.sh", &[line])).await,
            format!("exit code: 0\nfiles made: `{made}`")
        );
        assert_eq!(session.workspace().read(made).await.unwrap(), b"text");
    }
}

#[tokio::test]
async fn that_holds_for_the_arguments_of_a_skill_with_such_a_folder() {
    let session = session_of(&[("a.sh", "cp \"$1\" \"${2#--to=}\""), ("outputs/sample", "sample")]).await;
    for (target, made) in [("outputs/a", "outputs/a"), ("--to=./outputs/b", "outputs/b")] {
        session.ok(RUN, script("a.sh", &["outputs/sample", target])).await;
        assert_eq!(session.workspace().read(made).await.unwrap(), b"sample");
    }
}

#[tokio::test]
async fn a_file_that_a_script_makes_in_its_own_folder_is_named() {
    let session = session_of(&[("a.sh", "mkdir __pycache__; touch __pycache__/a.pyc report.pdf")]).await;
    let output = session.call(RUN, script("a.sh", &[])).await.unwrap();
    assert!(output.text().ends_with("the user does not get: `skills/kit/report.pdf`"), "{output}");
    assert_eq!(output.files().len(), 0);
}

#[tokio::test]
async fn base_dir_is_the_skills_folder_in_the_file_tools_and_guardrails_see_that() {
    let only_kit = Guardrail::input("kit", |call: ToolCall| async move {
        if call.arguments()["path"] == "skills/kit/x" {
            Verdict::allow()
        } else {
            Verdict::reject("elsewhere")
        }
    });
    let session = open(with_tools(kit(&[("a.sh", "")]), local()).guardrail_for_all(only_kit)).await;
    let write = json!({"path": "{baseDir}/x", "content": "old"});
    assert_has(&session.error("write_file", write.clone()).await, "no skill is active");
    session.activate("kit").await.unwrap();
    session.ok("write_file", write).await;
    session.ok("edit_file", json!({"path": "./{baseDir}/x", "old_string": "old", "new_string": "new"})).await;
    assert_eq!(session.ok("read_file", json!({"path": "${CLAUDE_SKILL_DIR}/x"})).await, "new");
}
