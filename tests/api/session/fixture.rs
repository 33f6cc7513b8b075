//! A tool that does as its arguments say, guardrails with a fixed verdict, and a log of what ran.

use std::mem;
use std::sync::Mutex;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skills_runtime::{
    Context, Guardrail, Interrupt, PendingApproval, Session, SessionState, SkillBuilder, SkillRuntime,
    SkillRuntimeBuilder, Tool, ToolCall, Verdict,
};
use tokio::time::sleep;

use crate::support::{set_of, skill};

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

pub(crate) fn context() -> Context {
    Context::new().with(Log::default())
}

pub(crate) fn note(context: &Context, event: &str) {
    context.get::<Log>().unwrap().0.lock().unwrap().push(event.to_owned());
}

pub(crate) const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Script {
    wait: u64,
    panic: bool,
    fail: Option<String>,
    say: Option<String>,
    #[serde(flatten)]
    _orders: Orders,
}

/// The arguments that [`obedient`] reads.
#[derive(Default, Deserialize, JsonSchema)]
#[expect(dead_code, reason = "the guardrail reads them as JSON")]
struct Orders {
    delay: Option<u64>,
    ask: Option<String>,
    abort: Option<String>,
    reject: Option<String>,
}

/// Waits `wait` seconds and logs its name. Then it panics, fails with `fail`, or gives `say` or its name.
pub(crate) fn probe(name: &'static str) -> Tool {
    Tool::new(name, "Does as told.", move |context: Context, script: Script| async move {
        sleep(seconds(script.wait)).await;
        note(&context, name);
        assert!(!script.panic, "a private message");
        script.fail.map_or_else(|| Ok(script.say.unwrap_or_else(|| name.to_owned())), Err)
    })
}

/// Logs its name and gives `verdict`, on input.
pub(crate) fn before(name: &'static str, verdict: Verdict) -> Guardrail {
    Guardrail::input(name, move |call| rule(name, call, verdict.clone()))
}

/// The same on output.
pub(crate) fn after(name: &'static str, verdict: Verdict) -> Guardrail {
    Guardrail::output(name, move |call, _| rule(name, call, verdict.clone()))
}

async fn rule(name: &str, call: ToolCall, verdict: Verdict) -> Verdict {
    tokio::task::yield_now().await;
    note(call.context(), name);
    verdict
}

/// Waits `delay` seconds, then gives the verdict that the arguments `ask`, `abort` or `reject` call for.
pub(crate) fn obedient() -> Guardrail {
    Guardrail::input("obedient", |call: ToolCall| async move {
        let text = |key| call.arguments()[key].as_str();
        sleep(seconds(call.arguments()["delay"].as_u64().unwrap_or(0))).await;
        let verdict = text("ask").map(Verdict::ask).or(text("abort").map(Verdict::abort));
        verdict.or(text("reject").map(Verdict::reject)).unwrap_or_else(Verdict::allow)
    })
}

/// Rejects every call, with its arguments as the message.
pub(crate) fn tell() -> Guardrail {
    Guardrail::input("tell", |call: ToolCall| async move { Verdict::reject(call.arguments().to_string()) })
}

/// The tool `echo`, which gives back its arguments as it has decoded them.
pub(crate) fn echo<A: Serialize + DeserializeOwned + JsonSchema + Send + 'static>() -> Tool {
    Tool::new("echo", "Echoes.", |_, arguments: A| async { Ok::<_, String>(arguments) })
}

/// The same with a schema and no type.
pub(crate) fn echo_with(schema: Value) -> Tool {
    Tool::from_schema("echo", "Echoes.", schema, |_, arguments| async { Ok::<_, String>(arguments) })
}

/// The skill `billing`, with the tool `pay`.
pub(crate) fn billing() -> SkillBuilder {
    skill("billing").tool(probe("pay"))
}

/// The skill `research`, with the tool `find`.
pub(crate) fn research() -> SkillBuilder {
    skill("research").tool(probe("find"))
}

pub(crate) fn runtime(skills: impl IntoIterator<Item = SkillBuilder>) -> SkillRuntimeBuilder {
    SkillRuntime::builder(&set_of(skills))
}

/// Logs each activation, as `+name`.
pub(crate) fn hooked(runtime: SkillRuntimeBuilder) -> SkillRuntimeBuilder {
    runtime.on_skill_activated(|context, skill| note(context, &format!("+{}", skill.name())))
}

pub(crate) async fn open(runtime: SkillRuntimeBuilder) -> Session {
    runtime.build().unwrap().session(context()).await
}

/// A session with only the agent's own `tool`.
pub(crate) async fn open_with(tool: Tool) -> Session {
    open(runtime([]).tool(tool)).await
}

/// Moves a session to a runtime of its own, through JSON text.
pub(crate) async fn moved(session: &Session, runtime: SkillRuntimeBuilder) -> Session {
    let state: SessionState = serde_json::from_str(&json!(session.snapshot()).to_string()).unwrap();
    runtime.build().unwrap().resume(context(), state).await.unwrap()
}

/// Calls that must end in a certain way, and what a session shows.
pub(crate) trait Expect {
    async fn ok(&self, tool: &str, arguments: Value) -> String;
    async fn error(&self, tool: &str, arguments: Value) -> String;
    async fn held(&self, tool: &str, arguments: Value) -> PendingApproval;
    /// What a [`tell`] guardrail saw, or `None` if the call did not get that far.
    async fn seen(&self, tool: &str, arguments: Value) -> Option<Value>;
    fn offered(&self) -> Vec<String>;
    /// What has run since this was last asked.
    fn ran(&self) -> Vec<String>;
}

impl Expect for Session {
    async fn ok(&self, tool: &str, arguments: Value) -> String {
        let output = self.call(tool, arguments).await.unwrap();
        assert!(!output.is_error(), "{output}");
        output.to_string()
    }

    async fn error(&self, tool: &str, arguments: Value) -> String {
        let output = self.call(tool, arguments).await.unwrap();
        assert!(output.is_error(), "{output}");
        output.to_string()
    }

    async fn held(&self, tool: &str, arguments: Value) -> PendingApproval {
        match self.call(tool, arguments).await {
            Err(Interrupt::Approval(pending)) => pending,
            other => panic!("not held: {other:?}"),
        }
    }

    async fn seen(&self, tool: &str, arguments: Value) -> Option<Value> {
        self.error(tool, arguments).await.parse().ok()
    }

    fn offered(&self) -> Vec<String> {
        self.tools().iter().map(|tool| tool.name().to_owned()).collect()
    }

    fn ran(&self) -> Vec<String> {
        mem::take(&mut self.context().get::<Log>().unwrap().0.lock().unwrap())
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
