//! `execute_skills`.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use skills_agentkit::SkillsSandbox;
use skills_agentkit_mock::{Fault, SKILL_TOOL};
use skills_runtime::{Guardrail, SkillGovernance, ToolCall, Verdict};

use crate::support::{
    assert_fails, call, conversation, delegating, execute, kit, mock, obliging, open, runtime, skill,
    skip_after, until,
};

const SEND: &str = "message/send";
const GET: &str = "tasks/get";

#[cfg(unix)]
#[tokio::test]
async fn the_sandboxs_agent_runs_the_skill_for_the_user() {
    let mock = mock();
    mock.publish(&skill("greet").resource("scripts/hello.sh", "echo hello $1").build().unwrap());
    let session = delegating(&kit(&mock, &[]), conversation().with_inbound_auth("users-token")).await;
    let answer =
        call(&session, "execute_skills", json!({"workflow_prompt": "greet: scripts/hello.sh 世界"})).await;
    assert_eq!(answer.unwrap(), "exit code: 0\nstdout:\nhello 世界");
    let sent = &mock.requests(SEND)[0];
    assert_eq!(sent["params"]["metadata"], json!({"user_id": "user", "session_id": "chat"}));
    assert_eq!(sent["inbound_auth"], "users-token");
    assert_eq!((mock.requests("tasks/cancel").len(), mock.refusals().len()), (0, 0));
}

#[tokio::test]
async fn the_answer_is_the_agents_last_word_without_its_thoughts() {
    let mock = mock();
    let session = delegating(&kit(&mock, &[]), conversation()).await;
    let thought = json!({"text": "hmm", "metadata": {"adk_thought": true}});
    let says = |role, text| json!({"role": role, "parts": [thought, {"text": text}]});
    let history =
        json!([says("agent", "old"), says("agent", "said"), says("agent", ""), says("user", "asked")]);
    let artifacts =
        json!([{"parts": [{"text": "a"}, thought, {"textPart": {"text": "b"}}]}, 7, says("", "c")]);
    let data = json!([{"parts": [thought, {"data": 7}]}]);
    for (state, artifacts, status, history, answer) in [
        ("completed", &artifacts, "status", &history, Ok("ab\nc")),
        ("completed", &data, "status", &history, Ok("status")),
        ("completed", &data, "", &history, Ok("said")),
        ("completed", &data, "", &json!(null), Ok(r#"[{"data":7}]"#)),
        ("completed", &json!(null), "", &json!(null), Ok("The task is complete, with no text.")),
        ("failed", &artifacts, "no disk", &history, Err("the task ended as `failed`: no disk")),
        ("input-required", &data, "which?", &history, Err("the task ended as `input-required`: which?")),
        ("rejected", &json!([]), "", &json!([]), Err("the task ended as `rejected`: no reason was given")),
    ] {
        let status = json!({"state": state, "message": says("agent", status)});
        mock.report(json!({"status": status, "artifacts": artifacts, "history": history}));
        assert_eq!(execute(&session).await, answer.map(str::to_owned).map_err(str::to_owned));
    }
}

#[tokio::test]
async fn a_task_is_never_sent_twice() {
    let mock = obliging();
    let session = delegating(&kit(&mock, &[]), conversation()).await;
    let faults = [
        (Fault::LostAnswer, "HTTP status 504; its outcome is unknown"),
        (Fault::Status(502), "HTTP status 502"),
        (Fault::Status(503), "HTTP status 503"),
        (Fault::Status(307), "HTTP status 307"),
        (Fault::Body(json!({"error": {"code": -32603, "message": "busy"}})), "refused message/send: busy"),
        (Fault::Body(json!({"result": {"kind": "message"}})), "it is not a task"),
        (Fault::Body(json!([])), "it is not a task"),
    ];
    for (before, (fault, error)) in faults.into_iter().enumerate() {
        mock.inject(SEND, [fault]);
        assert_fails(execute(&session).await, error);
        assert_eq!(mock.requests(SEND).len(), before + 1);
    }
}

#[tokio::test]
async fn a_gateways_errors_before_and_after_the_task_is_sent_are_waited_out() {
    let mock = obliging();
    mock.inject(GET, [Fault::Status(502), Fault::Status(503), Fault::None, Fault::Status(504)]);
    assert_eq!(execute(&delegating(&kit(&mock, &[]), conversation()).await).await.unwrap(), "done");
    assert_eq!((mock.requests(GET).len(), mock.requests(SEND).len()), (5, 1));
}

#[tokio::test]
async fn each_deadline_holds_across_polling_and_cancels_the_task() {
    for (deadline, asked, governed, error) in [
        (50, None, 900, "did not end within 50s"),
        (50, Some(u64::MAX), 900, "did not end within 50s"),
        (900, Some(50), 900, "did not end within 50s"),
        (900, None, 50, "timed out after 50s"),
    ] {
        let mock = mock();
        mock.report(json!({"status": {"state": "working"}}));
        let tool =
            SkillsSandbox::new(&kit(&mock, &[]), SKILL_TOOL).deadline(Duration::from_secs(deadline)).tool();
        let governance = SkillGovernance::new().with_timeout(Duration::from_secs(governed));
        let session = open(runtime([skill("far").tool(tool).governance(governance)]), conversation()).await;
        let calling = call(&session, "execute_skills", json!({"workflow_prompt": "work", "timeout": asked}));
        // The clock is advanced twice, each time by less than the deadline.
        let leaps = async {
            skip_after(&mock, GET, 2, 10).await;
            skip_after(&mock, GET, 3, 41).await;
        };
        assert_fails(tokio::join!(calling, leaps).0, error);
        until(|| mock.requests("tasks/cancel").len() == 1).await;
        assert_eq!(mock.requests("tasks/cancel")[0]["params"]["id"], mock.requests(GET)[1]["params"]["id"]);
    }
}

#[tokio::test]
async fn the_deadline_also_covers_the_start_of_the_sandbox() {
    let mock = obliging();
    mock.inject("GetSession", [Fault::Silence]);
    let session = delegating(&kit(&mock, &[("AGENTKIT_HTTP_TIMEOUT", "600")]), conversation()).await;
    let calling = call(&session, "execute_skills", json!({"workflow_prompt": "work", "timeout": 100}));
    assert_fails(tokio::join!(calling, skip_after(&mock, "GetSession", 1, 101)).0, "within 100s");
    assert!(mock.requests(SEND).is_empty());
}

#[tokio::test]
async fn it_is_governed_like_any_tool() {
    let mock = mock();
    let no_secrets = Guardrail::input("no_secrets", |call: ToolCall| async move {
        if call.arguments()["workflow_prompt"] == "leak" {
            Verdict::reject("not that")
        } else {
            Verdict::allow()
        }
    });
    let tool = SkillsSandbox::new(&kit(&mock, &[]), SKILL_TOOL).tool().guardrail(no_secrets).max_retries(0);
    let session = open(runtime([]).tool(tool), conversation()).await;
    for (arguments, error) in [
        (json!({"workflow_prompt": "leak"}), "not that"),
        (json!({"workflow_prompt": "work", "env_vars": {"A": "b"}}), "env_vars"),
        (json!({"workflow_prompt": "work", "timeout": 0}), "timeout"),
        (json!({}), "workflow_prompt"),
    ] {
        assert_fails(call(&session, "execute_skills", arguments).await, error);
    }
    assert_fails(execute(&session).await, "the task names no skill");
    assert!(execute(&session).await.is_err() && session.tools().is_empty());
    assert_eq!(mock.requests(SEND).len(), 1);
}

#[tokio::test]
async fn a_call_that_is_dropped_before_the_task_has_an_id_still_cancels_it() {
    let (mock, release) = (mock(), Arc::default());
    mock.report(json!({"status": {"state": "working"}}));
    mock.inject(SEND, [Fault::Held(Arc::clone(&release))]);
    let session = delegating(&kit(&mock, &[]), conversation()).await;
    tokio::select! {
        answer = execute(&session) => panic!("{answer:?}"),
        () = until(|| !mock.requests(SEND).is_empty()) => release.notify_one(),
    }
    until(|| mock.requests("tasks/cancel").len() == 1).await;
}
