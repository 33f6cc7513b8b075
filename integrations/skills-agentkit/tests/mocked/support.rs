//! What the tests share.

use std::fmt::{Debug, Display};
use std::time::Duration;

use serde_json::{Value, json};
use skills_agentkit::{AgentKit, Conversation, SkillSpace, SkillsSandbox};
use skills_agentkit_mock::{Fault, Mock, SKILL_TOOL, SPACE};
use skills_runtime::{
    Context, Session, Skill, SkillBuilder, SkillRuntime, SkillRuntimeBuilder, SkillSet, Source,
};
use tokio::time;

pub(crate) fn mock() -> Mock {
    Mock::start().unwrap()
}

/// A client of `mock`, with further variables.
pub(crate) fn kit(mock: &Mock, vars: &[(&'static str, &str)]) -> AgentKit {
    let vars = vars.iter().map(|&(name, value)| (name, value.to_owned()));
    AgentKit::from_vars(mock.vars().into_iter().chain(vars)).unwrap()
}

pub(crate) fn space(mock: &Mock) -> SkillSpace {
    SkillSpace::new(&kit(mock, &[]), SPACE).unwrap()
}

pub(crate) fn skill(name: &str) -> SkillBuilder {
    Skill::builder(name, format!("All about {name}.")).instructions(format!("Be good at {name}."))
}

pub(crate) fn runtime(skills: impl IntoIterator<Item = SkillBuilder>) -> SkillRuntimeBuilder {
    SkillRuntime::builder(&SkillSet::new(skills.into_iter().map(|skill| skill.build().unwrap())).unwrap())
}

pub(crate) async fn names(source: &impl Source) -> Vec<String> {
    source.list_frontmatters().await.unwrap().iter().map(|listed| listed.name().to_owned()).collect()
}

pub(crate) fn conversation() -> Conversation {
    Conversation::new("agent", "user", "chat")
}

pub(crate) async fn open(builder: SkillRuntimeBuilder, conversation: Conversation) -> Session {
    builder.build().unwrap().session(Context::new().with(conversation)).await
}

/// A session whose one tool is `execute_skills`.
pub(crate) async fn delegating(kit: &AgentKit, conversation: Conversation) -> Session {
    open(runtime([]).tool(SkillsSandbox::new(kit, SKILL_TOOL).tool()), conversation).await
}

/// A mock whose agent completes any task with `done`.
pub(crate) fn obliging() -> Mock {
    let mock = mock();
    mock.report(json!({"status": {"state": "completed"}, "artifacts": [{"parts": [{"text": "done"}]}]}));
    mock
}

/// The text of an answer, or of an error.
pub(crate) async fn call(session: &Session, tool: &str, arguments: Value) -> Result<String, String> {
    let output = session.call(tool, arguments).await.unwrap();
    if output.is_error() { Err(output.text().to_owned()) } else { Ok(output.text().to_owned()) }
}

pub(crate) async fn execute(session: &Session) -> Result<String, String> {
    call(session, "execute_skills", json!({"workflow_prompt": "work"})).await
}

/// An action's success, with this result.
pub(crate) fn answering(result: Value) -> Fault {
    let mut body = json!({"ResponseMetadata": {}});
    body["Result"] = result;
    Fault::Body(body)
}

pub(crate) async fn until(mut holds: impl FnMut() -> bool) {
    let waiting = async {
        while !holds() {
            time::sleep(Duration::from_millis(10)).await;
        }
    };
    // A deadline, so that a failing test does not hang.
    time::timeout(Duration::from_mins(1), waiting).await.expect("it never came about");
}

/// Once `operation` has been asked for `count` times, moves this test's clock on.
pub(crate) async fn skip_after(mock: &Mock, operation: &str, count: usize, seconds: u64) {
    until(|| mock.requests(operation).len() >= count).await;
    time::pause();
    time::advance(Duration::from_secs(seconds)).await;
    time::resume();
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, impl Display>, part: &str) {
    let text = result.expect_err(part).to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
