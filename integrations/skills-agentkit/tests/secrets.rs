//! Keys, tokens and sandbox URLs stay out of logs, errors, `Debug` output and answers.
//!
//! This is a program of its own, since it takes over the process's logging.

use std::fs;
use std::sync::Arc;

use serde_json::json;
use skills_agentkit::{AgentKit, AioSandbox, Conversation, Credentials, SkillsSandbox};
use skills_agentkit_mock::{AIO_TOOL, Fault, Mock, SECRET_KEY, SESSION_TOKEN, SKILL_TOOL, TEMPORARY_KEY};
use skills_runtime::{Context, Scripts, SkillRuntime, SkillSet};
use tempfile::NamedTempFile;

const USERS_TOKEN: &str = "the-users-token";

#[tokio::test]
async fn no_failure_shows_a_secret() {
    let log = NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    subscriber.with_writer(Arc::new(log.reopen().unwrap())).init();

    let mock = Mock::start().unwrap();
    let (url, key) = (mock.sandbox_url(), mock.sandbox_key());
    let vars = mock.vars().into_iter().chain([("AGENTKIT_TOOL_ID", AIO_TOOL.to_owned())]);
    let credentials = Credentials::temporary(TEMPORARY_KEY, SECRET_KEY, SESSION_TOKEN);
    let kit = AgentKit::from_vars(vars).unwrap().with_credentials(credentials);
    let conversation = Conversation::new("agent", "user", "chat").with_inbound_auth(USERS_TOKEN);
    let (skills, aio) = (SkillsSandbox::new(&kit, SKILL_TOOL), AioSandbox::hosted(&kit, AIO_TOOL));
    let own = AioSandbox::self_hosted(&format!("{url}?api_key={key}"), Some(key)).unwrap();
    let mut shown = vec![format!("{kit:?} {conversation:?} {skills:?} {aio:?} {own:?}")];

    mock.inject("GetTool", [Fault::Error(403, "AccessDenied")]);
    kit.mode().await.unwrap();

    let builder = SkillRuntime::builder(&SkillSet::default()).tool(skills.tool());
    let runtime = builder.scripts(Scripts::remote(aio)).workspace_tools(true).build().unwrap();
    let session = runtime.session(Context::new().with(conversation)).await;
    let (link, tokens) = (format!("{url}/?Authorization={key}"), format!("{key} {USERS_TOKEN}"));
    let indiscreet = json!({"parts": [{"text": format!("See {link} with {tokens}")}]});
    mock.report(json!({"status": {"state": "completed"}, "artifacts": [indiscreet]}));
    let delegate = ("execute_skills", json!({"workflow_prompt": "work"}));
    let command = ("bash", json!({"command": "true"}));
    for ((tool, arguments), operation, fault, part) in [
        (&delegate, "ListSessions", Fault::Error(403, "AccessDenied"), "AccessDenied"),
        (&delegate, "CreateSession", Fault::Body(json!({"Result": link})), "[hidden]"),
        (&delegate, "message/send", Fault::Status(500), "500"),
        (&delegate, "message/send", Fault::Error(403, "AccessDenied"), "403"),
        (&delegate, "message/send", Fault::Body(json!({"error": {"message": tokens}})), "[hidden]"),
        (&delegate, "message/send", Fault::None, "with [hidden] [hidden]"),
        (&command, "bash/exec", Fault::Status(500), "500"),
        (&command, "bash/exec", Fault::Body(json!({"success": false, "message": link})), "[hidden]"),
        (&command, "bash/exec", Fault::Body(json!({"success": link})), "[hidden]"),
    ] {
        mock.inject(operation, [fault]);
        let answer = session.call(tool, arguments.clone()).await.unwrap().text().to_owned();
        assert!(answer.contains(part), "{answer}");
        shown.push(answer);
    }

    shown.extend([format!("{runtime:?} {session:?}"), fs::read_to_string(log).unwrap()]);
    let shown = shown.join("\n");
    assert!(shown.contains("taking an unknown tool"), "nothing was logged");
    for secret in [TEMPORARY_KEY, SECRET_KEY, SESSION_TOKEN, USERS_TOKEN, key, &url] {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}
