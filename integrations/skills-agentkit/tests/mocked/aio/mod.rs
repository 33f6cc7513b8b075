//! Scripts and the workspace in an All-in-one sandbox, with real processes and files.

mod faults;
mod parity;
mod processes;

use serde_json::{Value, json};
use skills_agentkit::{AioSandbox, SkillsMode};
use skills_agentkit_mock::{AIO_TOOL, Mock, SPACE};
use skills_runtime::{Context, Guardrail, Scripts, Session, SkillBuilder, SkillGovernance, Verdict};

use crate::support::{assert_fails, call, conversation, kit, mock, open, runtime, skill, until};

const RUN: &str = "run_skill_script";

fn toolkit(files: &[(&str, &str)]) -> SkillBuilder {
    files.iter().fold(skill("kit"), |skill, &(path, text)| skill.resource(path, text))
}

fn self_hosted(mock: &Mock) -> AioSandbox {
    AioSandbox::self_hosted(&mock.sandbox_url(), Some(mock.sandbox_key())).unwrap()
}

async fn with_scripts(scripts: Scripts, skill: SkillBuilder) -> Session {
    open(runtime([skill]).scripts(scripts).workspace_tools(true), conversation()).await
}

async fn remote(mock: &Mock, files: &[(&str, &str)]) -> Session {
    with_scripts(Scripts::remote(self_hosted(mock)), toolkit(files)).await
}

fn script(path: &str, args: &[&str]) -> Value {
    json!({"name": "kit", "path": path, "args": args})
}

/// The output of a command that succeeds.
async fn bash(session: &Session, command: &str) -> String {
    let answer = call(session, "bash", json!({"command": command})).await.unwrap();
    answer.trim_start_matches("exit code: 0").trim_start_matches("\nstdout:\n").to_owned()
}

#[tokio::test]
async fn a_spaces_skill_runs_in_a_hosted_sandbox_under_its_own_governance() {
    let mock = mock();
    let limited =
        toolkit(&[("a.sh", "pwd; seq 1000")]).governance(SkillGovernance::new().with_max_result_tokens(100));
    mock.publish(&limited.build().unwrap());
    let guarded = "---\nname: guarded\ndescription: A.\ngovernance:\n  guardrails: [never]\n---";
    let files =
        [("SKILL.md", guarded), ("a.sh", "")].map(|(path, text)| skills_runtime::Resource::new(path, text));
    mock.publish_zip(SPACE, "guarded", "A.", skills_agentkit_mock::zip_of(files));

    let kit = kit(&mock, &[("SKILL_SPACE_ID", SPACE)]);
    let sandbox = AioSandbox::hosted(&kit, AIO_TOOL).lifetime(std::time::Duration::from_hours(2));
    let never = Guardrail::input("never", |_| async { Verdict::reject("never") });
    let builder = runtime([]).guardrail(never).scripts(Scripts::remote(sandbox));
    let runtime = builder.build_from(kit.skill_spaces().unwrap()).await.unwrap();
    let session = runtime.session(Context::new().with(conversation())).await;

    assert_fails(call(&session, RUN, json!({"name": "guarded", "path": "a.sh"})).await, "never");
    let answer = call(&session, RUN, script("a.sh", &[])).await.unwrap();
    assert!(answer.contains(mock.folder().to_str().unwrap()) && answer.contains("truncated"), "{answer}");
    assert_eq!(mock.requests("CreateSession")[0]["Ttl"], 7200);
    assert_eq!(mock.refusals(), [""; 0]);
}

#[tokio::test]
async fn each_session_has_a_folder_and_leaves_nothing_behind() {
    let mock = mock();
    let parent = mock.folder().join("it's a=folder");
    std::fs::create_dir(&parent).unwrap();
    let scripts = Scripts::remote(self_hosted(&mock).workspaces_in(parent.to_str().unwrap()));
    let files = [("tool", "#!/bin/sh\necho ran")];
    let first = with_scripts(scripts.clone(), toolkit(&files)).await;
    let second = with_scripts(scripts, toolkit(&files)).await;
    bash(&first, "mkdir locked; touch locked/a outputs/a; chmod 0 locked").await;
    assert_eq!(call(&second, RUN, script("tool", &[])).await.unwrap(), "exit code: 0\nstdout:\nran");
    assert_eq!(second.workspace().outputs().await.unwrap(), [""; 0]);
    assert_eq!(parent.read_dir().unwrap().count(), 2);

    drop((first, second));
    until(|| parent.read_dir().unwrap().count() == 0).await;
    until(|| mock.requests("bash/close").len() == mock.requests("bash/exec").len()).await;
    assert_eq!(mock.refusals(), [""; 0]);
}

#[tokio::test]
async fn the_mode_keeps_the_variables_and_a_replaced_skill_loses_its_old_files() {
    let mock = mock();
    let (url, key) = (mock.sandbox_url(), mock.sandbox_key());
    let kit = kit(&mock, &[("AIO_SANDBOX_URL", &url), ("AIO_SANDBOX_API_KEY", key)]);
    let (builder, scripts) =
        (runtime([toolkit(&[("old/a", "")])]), Scripts::unconfined().env("WORD", "kept"));
    let runtime = kit.configure(SkillsMode::AioSandbox, builder, scripts).unwrap().build().unwrap();
    let session = runtime.session(Context::new()).await;
    session.activate("kit").await.unwrap();
    assert_eq!(bash(&session, "cd skills/kit; echo $WORD o*").await, "kept old");

    runtime.replace_skills(&toolkit(&[("other", "")]).build().unwrap().into()).unwrap();
    session.start_run().await;
    assert_eq!(bash(&session, "cd skills/kit; echo o*").await, "other");
}
