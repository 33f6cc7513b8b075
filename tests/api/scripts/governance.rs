//! A script is under its skill's governance, as any tool is.

use std::time::Duration;

use serde_json::json;
use skills_runtime::{Activation, Guardrail, SkillGovernance, ToolCall, Verdict};

use super::{RUN, command, kit, local, script, stdout, with_tools};
use crate::session::fixture::{
    Expect, after, assert_has, before, context, hooked, moved, open, runtime, tell,
};
use crate::support::{set_of, skill};

const ECHO: (&str, &str) = ("scripts/a.sh", "echo \"$@\"");

#[tokio::test]
async fn only_the_named_skills_guardrails_run() {
    let guarded =
        kit(&[ECHO]).guardrail(before("in", Verdict::allow())).guardrail(after("out", Verdict::replace("x")));
    let skills = [guarded, skill("free").resource(ECHO.0, ECHO.1)];
    let builder = hooked(runtime(skills)).guardrail_for_all(before("all", Verdict::allow()));
    let session = open(builder.scripts(local())).await;
    assert_eq!(session.ok(RUN, script(ECHO.0, &[])).await, "x");
    assert_eq!(session.ran(), ["+kit", "all", "in", "out"]);
    session.ok(RUN, json!({"name": "free", "path": ECHO.0})).await;
    assert_eq!(session.ran(), ["+free", "all"]);
}

#[tokio::test]
async fn a_guardrail_sees_one_spelling_of_a_call() {
    let session = open(with_tools(kit(&[ECHO]).guardrail(tell()), local())).await;
    let written =
        json!({"skill_name": "kit", "script_path": r"{baseDir}\x\..\scripts\a.sh", "arguments": [1]});
    assert_eq!(session.error(RUN, written).await, script(ECHO.0, &["1"]).to_string());
}

#[tokio::test]
async fn an_approval_runs_the_script_on_another_replica() {
    let folder = tempfile::tempdir().unwrap();
    let kit = || kit(&[ECHO]).guardrail(before("ask", Verdict::ask("sure?")));
    let build = || with_tools(kit(), local()).approval_store(skills_runtime::FolderStore::new(&folder));
    let session = open(build()).await;
    let pending = session.held(RUN, script(ECHO.0, &["approved"])).await;
    let output = moved(&session, build()).await.resolve(pending, true).await.unwrap();
    assert_eq!(stdout(output.text()), "approved");
}

#[tokio::test]
async fn each_skill_has_its_own_failure_budget_and_cap() {
    let limits = SkillGovernance::new().with_max_retries(0).with_max_result_tokens(20);
    let skills = [kit(&[ECHO, ("fail.sh", "exit 1")]), skill("other").resource(ECHO.0, ECHO.1)];
    let session = open(runtime(skills.map(|skill| skill.governance(limits))).scripts(local())).await;
    session.error(RUN, script("missing.sh", &[])).await;
    assert_has(&session.ok(RUN, script(ECHO.0, &[&"long ".repeat(50)])).await, "[truncated");

    session.error(RUN, script("fail.sh", &[])).await;
    assert_has(&session.error(RUN, script(ECHO.0, &[])).await, "failed too often");
    session.ok(RUN, json!({"name": "other", "path": ECHO.0})).await;
    session.start_run().await;
    session.ok(RUN, script(ECHO.0, &[])).await;
}

#[tokio::test]
async fn a_disabled_or_hidden_skill_cannot_be_run() {
    for closed in [kit(&[ECHO]).enabled(|_| false), kit(&[ECHO]).hidden(true)] {
        let skills = [closed, skill("other").resource(ECHO.0, ECHO.1)];
        let session = open(runtime(skills).scripts(local())).await;
        assert_has(&session.error(RUN, script(ECHO.0, &[])).await, "there is no skill `kit`");
    }
}

#[tokio::test]
async fn on_load_a_script_waits_for_its_instructions() {
    let session = open(with_tools(kit(&[ECHO]), local()).activation(Activation::OnLoad)).await;
    let prompt = session.system_prompt("");
    assert_has(&prompt, "`uploads`");
    assert_has(&prompt, "`outputs`");
    assert_has(&session.error(RUN, script(ECHO.0, &[])).await, "call `load_skill`");
    assert_eq!(session.ok("bash", command("ls skills")).await, "exit code: 0");

    assert_has(&session.ok("load_skill", json!({"name": "kit"})).await, "`skills/kit`");
    assert_eq!(stdout(&session.ok("bash", command("sh skills/kit/scripts/a.sh 1")).await), "1");
    session.ok(RUN, script(ECHO.0, &[])).await;
    assert_eq!(session.system_prompt(""), prompt);
}

#[tokio::test]
async fn a_skill_that_lists_a_workspace_tool_governs_it() {
    let guarded = kit(&[]).allowed_tool("bash").guardrail(before("closed", Verdict::reject("closed")));
    let session = open(with_tools(guarded, local())).await;
    assert_eq!(session.error("bash", command("true")).await, "closed");
    session.ok("write_file", json!({"path": "a", "content": ""})).await;
}

#[tokio::test]
async fn a_guardrail_sees_one_spelling_of_a_files_path() {
    let tell = Guardrail::input("tell", |call: ToolCall| async move {
        call.arguments()["path"].as_str().map_or_else(Verdict::allow, Verdict::reject)
    });
    let session = open(with_tools(kit(&[]), local()).guardrail_for_all(tell)).await;
    let root = stdout(&session.ok("bash", command("pwd")).await);
    for path in ["outputs/../skills/a", r".\skills\a", &format!("{root}/skills//a")] {
        assert_eq!(session.error("write_file", json!({"path": path, "content": ""})).await, "skills/a");
    }
}

#[tokio::test]
async fn the_files_of_a_skill_that_is_replaced_or_gone_leave_the_workspace() {
    let runtime = with_tools(kit(&[("run", ""), ("old/a.py", "")]), local()).build().unwrap();
    let session = runtime.session(context()).await;
    session.activate("kit").await.unwrap();
    session.ok("bash", command("touch skills/kit/mine")).await;
    for (skills, expected) in [
        (set_of([kit(&[("run/a.sh", ""), ("old", "")])]), "./SKILL.md ./mine ./old ./run ./run/a.sh"),
        (set_of([skill("other")]), "./mine"),
    ] {
        runtime.replace_skills(&skills).unwrap();
        session.start_run().await;
        let listing = command("cd skills/kit && find . -mindepth 1 | LC_ALL=C sort | xargs");
        assert_eq!(stdout(&session.ok("bash", listing).await), expected);
    }
}

#[tokio::test]
async fn no_skill_raises_a_timeout_past_the_ceiling() {
    let patient = SkillGovernance::new().with_timeout(Duration::from_hours(1));
    let skill = kit(&[("wait.sh", "sleep 60")]).allowed_tool("bash").governance(patient);
    let session = open(with_tools(skill, local().max_timeout(Duration::from_millis(20)))).await;
    for (tool, arguments) in [(RUN, script("wait.sh", &[])), ("bash", command("sleep 60"))] {
        assert_has(&session.error(tool, arguments).await, "timed out after 20ms");
    }
}
