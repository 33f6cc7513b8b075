//! Turns what a tool returns into its answer.

use std::fmt::Display;

use serde::Serialize;

use crate::ToolOutput;

/// What a tool can return when it succeeds.
///
/// A string reaches the model as it is, and any other `Serialize` value as JSON. A [`ToolOutput`] can carry images.
#[diagnostic::on_unimplemented(
    message = "a tool's result is `impl Serialize` or a `ToolOutput`, not `{Self}`"
)]
pub trait IntoToolOutput {
    /// The answer for the model.
    fn into_tool_output(self) -> ToolOutput;
}

impl IntoToolOutput for ToolOutput {
    fn into_tool_output(self) -> ToolOutput {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> IntoToolOutput for T {
    fn into_tool_output(self) -> ToolOutput {
        match serde_json::to_string(&self) {
            Ok(json) if json.starts_with('"') => ToolOutput::new(serde_json::from_str(&json).unwrap_or(json)),
            Ok(json) => ToolOutput::new(json),
            Err(error) => ToolOutput::error(format!("the result is not JSON: {error}")),
        }
    }
}

pub(super) fn encode(result: Result<impl IntoToolOutput, impl Display>) -> ToolOutput {
    result.map_or_else(|error| ToolOutput::error(error.to_string()), IntoToolOutput::into_tool_output)
}
