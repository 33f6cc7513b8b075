//! The `session` feature: tools, guardrails, and the runtime that holds calls to a skill's limits.

pub(crate) mod attach;
mod context;
pub(crate) mod generated;
mod guardrail;
mod isolate;
mod policy;
mod predicate;
mod runtime;
#[cfg(feature = "scripts")]
mod scripts;
mod session;
mod tool;

/// Makes a [`Guardrail`] of a function, sync or async.
///
/// The function stays callable, and `name::guardrail()` gives its value. A sync one runs on a blocking thread.
///
/// ```
/// use skills_runtime::{ToolCall, ToolOutput, Verdict, guardrail};
///
/// #[guardrail(input)]
/// async fn large_refunds(call: &ToolCall) -> Verdict {
///     match call.arguments()["cents"].as_u64() {
///         Some(..10_000) => Verdict::allow(),
///         _ => Verdict::ask("a refund of 100 or more"),
///     }
/// }
///
/// #[guardrail(output)]
/// fn no_hosts(_: &ToolCall, output: &ToolOutput) -> Verdict {
///     Verdict::replace(output.text().replace("db.internal", "[host]"))
/// }
///
/// assert_eq!(large_refunds::guardrail().name(), "large_refunds");
/// ```
pub use skills_macros::guardrail;
/// Makes a [`Tool`] of a function, sync or async, that returns `Result<impl Serialize, impl Display>`.
///
/// The doc comment is the description, and the parameters are the arguments. A parameter may have a doc comment
/// and `#[serde]` or `#[schemars]` attributes of its own. One of the type `&Context` is not shown to the model.
/// The function stays callable, and `name::tool()` gives its value. A sync one runs on a blocking thread.
///
/// The options are `timeout`, `max_result_tokens`, `max_retries` and `guardrails = [..]`, as on [`Tool`].
///
/// ```
/// use skills_runtime::{Context, tool};
///
/// struct Units(&'static str);
///
/// /// Get tomorrow's temperature.
/// #[tool(timeout = "5s")]
/// async fn forecast(
///     context: &Context,
///     /// The city's name in English.
///     city: String,
/// ) -> Result<String, &'static str> {
///     let Units(units) = context.get().ok_or("no units are set")?;
///     Ok(format!("21 {units} in {city}"))
/// }
///
/// assert_eq!(forecast::tool().spec().parameters()["required"][0], "city");
/// ```
pub use skills_macros::tool;

pub use self::context::Context;
pub use self::guardrail::{Guardrail, ToolCall, Verdict};
pub use self::runtime::{Activation, BuildError, SkillRuntime, SkillRuntimeBuilder};
#[cfg(feature = "scripts")]
pub use self::scripts::{Executor, Invocation, ProcessOutput, Scripts, Workspace, WorkspaceBackend};
pub use self::session::{Interrupt, OpenItem, PendingApproval, Session, SessionError, SessionState};
pub use self::tool::Tool;
