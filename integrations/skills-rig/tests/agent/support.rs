//! A shop with one skill, and ways to script a model and read what it was sent.

#![expect(clippy::unused_async, reason = "on threads, the calls of a batch would end in any order")]

use std::sync::{Arc, Mutex};

use rig_agent::AgentBuilder;
use rig_core::completion::CompletionRequest;
use rig_core::message::{
    AssistantContent, CallId, Message, ToolCall as ModelCall, ToolFunction, ToolName, UserContent,
};
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use rig_core::transcript::validate_canonical;
use serde_json::{Value, json};
use skills_rig::{BuildWithSkills, Error, Reply, SkillAgent};
use skills_runtime::{
    Context, Interrupt, PendingApproval, Session, Skill, SkillRuntime, SkillRuntimeBuilder, SkillSet,
    ToolCall, Verdict, guardrail, tool,
};

pub(crate) const POLICY: &str = "Check the invoice first.";

/// The invoices that were refunded.
#[derive(Clone, Default)]
pub(crate) struct Ledger(Arc<Mutex<Vec<u32>>>);

impl Ledger {
    pub(crate) fn of(agent: &SkillAgent) -> Vec<u32> {
        agent.session().context().get::<Self>().unwrap().0.lock().unwrap().clone()
    }
}

/// Give the balance.
#[tool]
async fn balance() -> Result<&'static str, String> {
    Ok("12 euros")
}

/// Always fail.
#[tool(max_retries = 0)]
async fn flaky() -> Result<String, &'static str> {
    Err("the bank is down")
}

/// Refund an invoice. For invoice 0, the bank never confirms it.
#[tool(guardrails = [review])]
async fn refund(context: &Context, invoice: u32) -> Result<String, String> {
    context.get::<Ledger>().unwrap().0.lock().unwrap().push(invoice);
    if invoice == 0 {
        std::future::pending::<()>().await;
    }
    Ok(format!("refunded {invoice}"))
}

#[guardrail(input)]
async fn review(call: &ToolCall) -> Verdict {
    match call.arguments()["invoice"].as_u64() {
        Some(666) => Verdict::abort("suspected fraud"),
        _ => Verdict::ask("a refund"),
    }
}

pub(crate) fn shop() -> SkillRuntimeBuilder {
    let billing = Skill::builder("billing", "Invoices and refunds").instructions(POLICY);
    let billing = billing.tool(balance::tool()).tool(flaky::tool()).tool(refund::tool());
    SkillRuntime::builder(&SkillSet::new([billing.build().unwrap()]).unwrap())
}

pub(crate) fn context() -> Context {
    Context::new().with(Ledger::default())
}

pub(crate) async fn session(runtime: SkillRuntimeBuilder) -> Session {
    runtime.build().unwrap().session(context()).await
}

pub(crate) fn builder(model: &MockCompletionModel) -> AgentBuilder {
    AgentBuilder::new(model.clone()).preamble("Be brief.")
}

pub(crate) async fn scripted(
    runtime: SkillRuntimeBuilder,
    turns: impl IntoIterator<Item = MockTurn>,
) -> (SkillAgent, MockCompletionModel) {
    let model = MockCompletionModel::from_turns(turns);
    (builder(&model).build_with_skills(session(runtime).await), model)
}

/// A model's turn that makes these calls at once.
pub(crate) fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> MockTurn {
    MockTurn::from_contents(calls.into_iter().map(|(tool, arguments)| {
        let id = CallId::from_wire(call_id(tool));
        AssistantContent::ToolCall(ModelCall::new(
            id,
            ToolFunction::new(ToolName::new(tool).unwrap(), arguments),
        ))
    }))
}

pub(crate) fn call_id(tool: &str) -> String {
    format!("{tool}-{}", fastrand::u64(..))
}

pub(crate) fn bare(tool: &str) -> (&str, Value) {
    (tool, json!({}))
}

pub(crate) fn refund_of(invoice: u32) -> (&'static str, Value) {
    ("refund", json!({"invoice": invoice}))
}

#[track_caller]
pub(crate) fn answer(reply: Result<Reply, Error>) -> String {
    let Ok(Reply::Answer(response)) = reply else { panic!("no answer: {reply:?}") };
    response.output()
}

#[track_caller]
pub(crate) fn approval(reply: Result<Reply, Error>) -> PendingApproval {
    let Ok(Reply::Interrupted(Interrupt::Approval(pending))) = reply else {
        panic!("no approval: {reply:?}")
    };
    pending
}

/// The tool results in a history, which must be valid.
#[track_caller]
pub(crate) fn results(history: &[Message]) -> Vec<String> {
    validate_canonical(history).unwrap();
    let parts = history.iter().flat_map(|message| match message {
        Message::User { content } => content.as_slice(),
        _ => &[],
    });
    let text = |part: &UserContent| {
        let UserContent::ToolResult(result) = part else { return None };
        Some(format!("{}{}", if result.is_error { "error: " } else { "" }, result.content[0].as_text()?))
    };
    parts.filter_map(text).collect()
}

pub(crate) fn system(request: &CompletionRequest) -> Option<&str> {
    let Message::System { content } = &request.chat_history[0] else { return None };
    Some(content)
}

pub(crate) fn offers(request: &CompletionRequest, tool: &str) -> bool {
    request.tools.iter().any(|definition| definition.name.as_str() == tool)
}
