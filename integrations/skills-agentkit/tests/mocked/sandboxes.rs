//! Finding and creating a conversation's hosted sandbox.

use std::time::Duration;

use serde_json::json;
use skills_agentkit::{AioSandbox, Conversation, SkillsSandbox};
use skills_agentkit_mock::{AIO_TOOL, Fault, Mock, SKILL_TOOL};
use skills_runtime::{Context, Executor};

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

fn created_names(mock: &Mock) -> Vec<String> {
    let requests = mock.requests("CreateSession");
    requests.iter().map(|request| request["UserSessionId"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn a_name_keeps_to_the_services_characters_and_length() {
    let mock = obliging();
    let long = "x".repeat(300);
    for user in ["ada@example.com", "ada.example@com", "王", &long, "ada@example.com"] {
        execute(&delegating(&kit(&mock, &[]), Conversation::new("agent", user, "1")).await).await.unwrap();
    }
    // As VeADK names them.
    let cut = format!("agent_{}_519f9f7b8893", &long[..166]);
    assert_eq!(
        created_names(&mock),
        [
            "agent_ada_example_com_1_97f821cd62d9",
            "agent_ada_example_com_1_2a541f6deb9c",
            "agent___1_b3c1db010e57",
            &cut
        ]
    );
}

#[tokio::test]
async fn no_name_passes_for_the_successor_of_another_users_sandbox() {
    let mock = obliging();
    for (user, id) in [("a.b", "r"), ("a", "b")] {
        execute(&delegating(&kit(&mock, &[]), Conversation::new("agent", user, id)).await).await.unwrap();
    }
    assert_eq!(created_names(&mock).len(), 2);
}

#[tokio::test]
async fn a_sandbox_near_or_past_its_end_gets_a_successor_that_every_replica_finds() {
    let mock = obliging();
    for (minutes, sandboxes) in [(0, 1), (24, 1), (2, 2), (0, 2), (60, 3), (0, 3)] {
        mock.age_sandboxes(Duration::from_mins(minutes));
        let longest = Conversation::new("agent", "user", "x".repeat(300));
        assert_eq!(execute(&delegating(&kit(&mock, &[]), longest).await).await.unwrap(), "done");
        assert_eq!(created_names(&mock).len(), sandboxes, "after {minutes} more minutes");
    }
    assert_eq!(created_names(&mock).iter().map(String::len).collect::<Vec<_>>(), [185, 200, 200]);
}

#[tokio::test]
async fn an_end_is_read_with_or_without_an_offset() {
    let in_an_hour = (jiff::Timestamp::now() + Duration::from_hours(1)).strftime("%FT%T").to_string();
    for (end, is_reused) in [
        (json!(format!("{in_an_hour}.123456Z")), true),
        (json!(in_an_hour), true),
        (json!(format!("{in_an_hour}+08:00")), false),
        (json!("2020-01-01 00:00:00"), false),
        (json!(""), true),
        (json!(null), true),
    ] {
        let mock = obliging();
        let info = json!({"SessionId": "old", "UserSessionId": "agent_user_chat", "ExpireAt": end});
        mock.inject("ListSessions", [answering(json!({"SessionInfos": [info]}))]);
        mock.inject("GetSession", [answering(json!({"Status": "Failed"}))]);
        execute(&delegating(&kit(&mock, &[]), conversation()).await).await.unwrap_err();
        assert_eq!(mock.requests("GetSession")[0]["SessionId"] == "old", is_reused, "{end}");
    }
}

#[tokio::test]
async fn a_lifetime_is_brought_within_the_services_range() {
    for (lifetime, seconds) in [(Duration::ZERO, 60), (Duration::from_secs(61), 61), (Duration::MAX, 86_400)]
    {
        let mock = obliging();
        let sandbox = AioSandbox::hosted(&kit(&mock, &[]), AIO_TOOL).lifetime(lifetime);
        mock.inject("GetSession", vec![answering(json!({"Status": "Failed"})); 2]);
        for _ in 0..2 {
            assert!(sandbox.open(&Context::new().with(conversation()), &[]).await.is_err());
        }
        let [created] = &mock.requests("CreateSession")[..] else { panic!("not one sandbox") };
        assert_eq!((&created["Ttl"], mock.refusals()), (&json!(seconds), vec![]));
    }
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
