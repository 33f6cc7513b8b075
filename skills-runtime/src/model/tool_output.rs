//! The answer to a tool call, whatever the provider.

use std::fmt;

/// The answer to a tool call, to be passed on to the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolOutput {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

impl ToolOutput {
    /// The result of a call that succeeded.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false }
    }

    /// The answer to a call that failed.
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true }
    }

    /// The result or, for an error, what went wrong in words from which a model can correct itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the call failed or was refused.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

impl fmt::Display for ToolOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
