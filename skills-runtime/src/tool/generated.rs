//! What the code from `#[tool]`, `#[guardrail]` and the macro's `tools` option calls.

#![expect(missing_docs, clippy::missing_panics_doc, reason = "not public API")]

use std::fmt::Display;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
pub use {schemars, serde};

use super::attach::Binding;
pub use super::callback::off_thread;
use super::{Context, Guardrail, IntoToolOutput, Tool, ToolCall, Verdict, result};
use crate::ToolOutput;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "expected a function with `#[tool]`"
)]
pub trait ToolFunction {
    const NAME: &'static str;
    const VALUE: fn() -> Tool;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "expected a function with `#[tool]`"
)]
pub trait ToolParameters: ToolFunction {
    /// A struct with a field for each parameter that the model gives.
    type Arguments: DeserializeOwned;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a guardrail",
    label = "expected a function with `#[guardrail]`"
)]
pub trait GuardrailFunction {
    const NAME: &'static str;
    const VALUE: fn() -> Guardrail;
}

#[diagnostic::on_unimplemented(
    message = "a tool returns `Result<impl Serialize, impl Display>`, not `{Self}`"
)]
pub trait ToolResult {
    fn encode(self) -> ToolOutput;
}

impl<T: IntoToolOutput, E: Display> ToolResult for Result<T, E> {
    fn encode(self) -> ToolOutput {
        result::encode(self)
    }
}

impl ToolResult for ToolOutput {
    fn encode(self) -> ToolOutput {
        self
    }
}

pub fn new_tool<A, F>(
    name: &str,
    docs: &[&str],
    run: impl Fn(Context, A) -> F + Send + Sync + 'static,
) -> Tool
where
    A: DeserializeOwned + JsonSchema,
    F: Future<Output = ToolOutput> + Send + 'static,
{
    let lines: Vec<&str> = docs.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    Tool::encoded(name.to_owned(), lines.join("\n").trim().to_owned(), run)
}

pub fn guardrail_for<T: ToolParameters, F>(
    name: &'static str,
    check: impl Fn(ToolCall, T::Arguments) -> F + Send + Sync + 'static,
) -> Guardrail
where
    F: Future<Output = Verdict> + Send + 'static,
{
    Guardrail::typed(name, T::NAME, check)
}

/// Fails the build if `use .. as` has renamed the tool. The macro checked the skills against the name as `written`,
/// but a model would be offered the real one.
#[track_caller]
pub const fn bind_tool<F: ToolFunction>(written: &str, if_renamed: &str) -> Binding {
    assert!(same(F::NAME, written), "{}", if_renamed);
    Binding::MacroTool(F::VALUE)
}

#[track_caller]
pub const fn bind_guardrail<F: GuardrailFunction>(written: &str, if_renamed: &str) -> Binding {
    assert!(same(F::NAME, written), "{}", if_renamed);
    Binding::MacroGuardrail(F::VALUE)
}

/// Compares two strings, which `==` cannot do in a `const fn`.
const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([first, a_rest @ ..], [other, b_rest @ ..]) = (a, b)
        && *first == *other
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
