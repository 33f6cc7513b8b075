//! The attribute macros, documented here so that their examples can use this crate.

/// Makes a [`Guardrail`](crate::Guardrail) of a function, sync or async.
///
/// The function stays callable, and `name::guardrail()` gives its value. A sync one runs on a blocking thread.
///
/// | Attribute | Runs for | Takes |
/// |---|---|---|
/// | `#[guardrail(input, tool = refund)]` | That [`#[tool]`](macro@crate::tool) alone | Any of its parameters, by name and type, and a `&Context` or `&ToolCall` |
/// | `#[guardrail(input)]` | Any tool | `&ToolCall` |
/// | `#[guardrail(output)]` | Any tool | `&ToolCall` and `&ToolOutput` |
///
/// Prefer the first, which stops compiling when the tool's parameter is renamed. Like the others, it runs only once a
/// skill, the tool or the builder names it. A skill that names it need not list the tool.
///
/// ```
/// use skills_runtime::{ToolCall, ToolOutput, Verdict, guardrail, tool};
///
/// /// Pay an amount back.
/// #[tool(guardrails = [large_refunds])]
/// fn refund(invoice: &str, cents: u32) -> Result<String, String> {
///     Ok(format!("Refunded {cents} cents of {invoice}."))
/// }
///
/// #[guardrail(input, tool = refund)]
/// async fn large_refunds(cents: u32) -> Verdict {
///     if cents < 10_000 { Verdict::allow() } else { Verdict::ask("a refund of 100 or more") }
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
/// A call is checked against the schema, which does not show a serde alias, so an alias is an unknown argument. The
/// exception is one that the schema takes for something else: a key of a flattened map, or a field of a later variant.
/// A value of an untagged enum must keep the bounds of the first variant whose type can hold it. There, a fixed number
/// of items counts as part of the type, and a custom `Deserialize` is assumed to take what its schema's type allows.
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
