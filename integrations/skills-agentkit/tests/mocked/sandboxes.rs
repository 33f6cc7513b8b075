//! Finding and creating a conversation's hosted sandbox.

use serde_json::json;
use skills_agentkit::{Conversation, SkillsSandbox};
use skills_agentkit_mock::{Fault, SKILL_TOOL};
use skills_runtime::Context;

use crate::support::{
    answering, assert_fails, conversation, delegating, execute, kit, obliging, runtime, skip_after,
};

#[tokio::test]
async fn parallel_calls_and_other_replicas_share_one_sandbox() {
    let mock = obliging();
    let policy = r#"{"mode":"deny","ids":["s-a"]}"#;
    let session = delegating(&kit(&mock, &[("SKILL_SPACE_POLICY", policy)]), conversation()).await;
    let (first, second) = tokio::join!(execute(&session), execute(&session));
    let third = execute(&delegating(&kit(&mock, &[]), conversation()).await).await;
    assert_eq!([first, second, third].map(Result::unwrap), ["done"; 3]);

    let [created] = &mock.requests("CreateSession")[..] else { panic!("not one sandbox") };
    assert_eq!((&created["UserSessionId"], &created["Ttl"]), (&json!("agent_user_chat"), &json!(1800)));
    assert_eq!(created["Envs"][0]["Key"], "SKILL_SPACE_POLICY");
    let passed: serde_json::Value = created["Envs"][0]["Value"].as_str().unwrap().parse().unwrap();
    assert_eq!(passed, json!({"mode": "deny", "ids": ["s-a"]}));
    assert_eq!(mock.refusals(), [""; 0]);
}

#[tokio::test]
async fn conversations_with_similar_names_do_not_and_all_pages_are_searched() {
    let mock = obliging();
    let kit = kit(&mock, &[]);
    for (user, id) in [("a_b", "c"), ("a", "b_c"), ("u", "10"), ("u", "11"), ("u", "1"), ("u", "1")] {
        execute(&delegating(&kit, Conversation::new("agent", user, id)).await).await.unwrap();
    }
    assert_eq!(mock.requests("CreateSession").len(), 5);
    assert_eq!(mock.requests("ListSessions").last().unwrap()["NextToken"], "2");
}

#[tokio::test]
async fn the_newest_live_sandbox_is_taken_and_a_dead_one_is_replaced() {
    let mock = obliging();
    let session = delegating(&kit(&mock, &[]), conversation()).await;
    let info = |id, status| json!({"SessionId": id, "UserSessionId": "agent_user_chat", "Status": status, "CreatedAt": id});
    let listing = |infos| answering(json!({"SessionInfos": infos}));
    mock.inject("ListSessions", [listing(vec![info("2", "Ready"), info("3", "FAILED"), info("1", "Ready")])]);
    mock.inject("GetSession", [answering(info("2", "Terminating"))]);
    assert_fails(execute(&session).await, "its status is `terminating`");
    assert_eq!(mock.requests("GetSession")[0]["SessionId"], "2");

    mock.inject("ListSessions", [listing(vec![info("2", "Terminated")])]);
    assert_eq!(execute(&session).await.unwrap(), "done");
}

#[tokio::test]
async fn no_failure_leads_to_a_second_sandbox() {
    let mock = obliging();
    let session = delegating(&kit(&mock, &[]), conversation()).await;
    mock.inject("CreateSession", [Fault::LostAnswer]);
    assert_fails(execute(&session).await, "CreateSession failed");
    mock.inject("ListSessions", [Fault::Error(403, "AccessDenied")]);
    assert_fails(execute(&session).await, "AccessDenied");
    mock.inject("ListSessions", vec![answering(json!({"NextToken": "0"})); 2]);
    assert_fails(execute(&session).await, "pages repeat");
    assert_eq!(execute(&session).await.unwrap(), "done");
    assert_eq!(mock.requests("CreateSession").len(), 1);
}

#[tokio::test]
async fn one_that_never_starts_is_given_up() {
    let mock = obliging();
    mock.inject("GetSession", vec![answering(json!({"Status": "Starting"})); 1000]);
    let session = delegating(&kit(&mock, &[("AGENTKIT_HTTP_TIMEOUT", "600")]), conversation()).await;
    let (answer, ()) = tokio::join!(execute(&session), skip_after(&mock, "GetSession", 2, 121));
    assert_fails(answer, "not ready after 120s");
}

#[tokio::test]
async fn a_session_with_no_conversation_gets_no_sandbox() {
    let mock = obliging();
    let runtime = runtime([]).tool(SkillsSandbox::new(&kit(&mock, &[]), SKILL_TOOL).tool()).build().unwrap();
    assert_fails(execute(&runtime.session(Context::new()).await).await, "takes a `Conversation`");
    assert!(mock.requests("ListSessions").is_empty());
}
