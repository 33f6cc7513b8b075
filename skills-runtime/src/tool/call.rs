//! A call, as a guardrail sees it.

use std::sync::Arc;

use serde_json::Value;

use super::Context;

/// A call, as a [`Guardrail`](crate::Guardrail) sees it. Cheap to clone.
///
/// A session makes these. Make one yourself to test a guardrail:
///
/// ```
/// use skills_runtime::serde_json::json;
/// use skills_runtime::{Context, ToolCall, Verdict, guardrail};
///
/// #[guardrail(input)]
/// fn large_refunds(call: &ToolCall) -> Verdict {
///     if call.arguments()["cents"].as_u64() < Some(10_000) { Verdict::allow() } else { Verdict::ask("a large refund") }
/// }
///
/// assert!(large_refunds(&ToolCall::new("refund", json!({"cents": 25_000}), Context::new())).is_ask());
/// ```
#[derive(Debug, Clone)]
pub struct ToolCall(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    tool: String,
    arguments: Value,
    context: Context,
}

impl ToolCall {
    /// A call of `tool`. It gets a new id, unless `context` is that of a call already.
    pub fn new(tool: impl Into<String>, arguments: Value, context: Context) -> Self {
        let context = context.within_call();
        Self(Arc::new(Parts { tool: tool.into(), arguments, context }))
    }

    /// The call's random id, which is also its approval's, its events' and [`Context::call_id`].
    pub fn id(&self) -> &str {
        self.0.context.call_id().unwrap_or_default()
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// The arguments, exactly as the tool gets them: an object that fits its schema, in one spelling.
    ///
    /// An output guardrail also sees the answer to a malformed call, whose arguments are an object but do not fit.
    pub fn arguments(&self) -> &Value {
        &self.0.arguments
    }

    /// The session's context.
    pub fn context(&self) -> &Context {
        &self.0.context
    }
}
