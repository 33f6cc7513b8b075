//! Skills and tools for the tests.

use std::future::pending;

use serde_json::{Value, json};
use skills_mcp::Server;
use skills_runtime::{Context, Guardrail, Skill, SkillRuntime, SkillRuntimeBuilder, SkillSet, Tool, Verdict};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub(crate) struct User(pub(crate) String);

pub(crate) fn skill(name: &str, instructions: &str) -> Skill {
    Skill::builder(name, format!("About {name}.")).instructions(instructions).build().unwrap()
}

/// A tool that takes any arguments, and answers with its name.
pub(crate) fn tool(name: &'static str) -> Tool {
    Tool::from_schema(name, "A tool.", json!({}), move |_, _| async move { Ok::<_, String>(name) })
}

pub(crate) fn guarded(name: &'static str, verdict: fn() -> Verdict) -> Tool {
    tool(name).guardrail(Guardrail::input(name, move |_| async move { verdict() }))
}

/// `billing` is for all, `payroll` is only for the user `clerk`, and `secret` is hidden.
pub(crate) fn runtime() -> SkillRuntimeBuilder {
    let billing = Skill::builder("billing", "Invoices.")
        .instructions("Check the number first.")
        .tool(tool("invoice"))
        .resource("assets/logo.png", [0x89, 0xff, 0x00])
        .resource("references/a b#ü.md", "abc")
        .resource("references/old/1999.txt", "");
    let payroll = Skill::builder("payroll", "Wages.")
        .tool(tool("wages"))
        .resource("rates.csv", "1")
        .enabled(|context| context.get::<User>().is_some_and(|user| user.0 == "clerk"));
    let secret = Skill::builder("secret", "Hush.").resource("rates.csv", "2").hidden(true);
    let skills = SkillSet::new([billing, payroll, secret].map(|skill| skill.build().unwrap())).unwrap();
    let whoami = Tool::new("whoami", "Name the user.", |context: Context, ()| async move {
        context.get::<User>().map(|user| user.0.clone()).ok_or("nobody")
    });
    SkillRuntime::builder(&skills).discovery(true).tool(whoami)
}

pub(crate) fn server(runtime: SkillRuntimeBuilder) -> Server {
    Server::new(runtime.build().unwrap())
}

/// The tool `hang`, which never answers, and reports `started` and `dropped`.
pub(crate) fn hang() -> (Tool, UnboundedReceiver<&'static str>) {
    struct Running(UnboundedSender<&'static str>);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.send("dropped");
        }
    }
    let (events, receiver) = unbounded_channel();
    let tool = Tool::new("hang", "Never answer.", move |_, ()| {
        let running = Running(events.clone());
        async move {
            running.0.send("started").unwrap();
            pending::<Result<String, String>>().await
        }
    });
    (tool, receiver)
}

pub(crate) fn call(tool: &str) -> Value {
    json!({"name": tool, "arguments": {}})
}

pub(crate) fn load(skill: &str) -> Value {
    json!({"name": "load_skill", "arguments": {"name": skill}})
}
