//! The attribute macros, documented here so that their examples can use this crate.

/// Makes a [`Guardrail`](crate::Guardrail) of a function, sync or async.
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
/// Makes a [`Tool`](crate::Tool) of a function, sync or async, that returns `Result<impl Serialize, impl Display>`.
///
/// The doc comment is the description, and the parameters are the arguments. A parameter may have a doc comment
/// and `#[serde]` or `#[schemars]` attributes of its own. One of the type `&Context` is not shown to the model.
/// The function stays callable, and `name::tool()` gives its value. A sync one runs on a blocking thread.
///
/// The options are `timeout`, `max_result_tokens`, `max_retries`, `guardrails = [..]` and
/// `annotations = A_CONSTANT`, as on [`Tool`](crate::Tool).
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
