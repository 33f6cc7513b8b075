//! Why a tool gave no result.

/// Each holds the text for the model.
#[derive(Debug)]
pub(crate) enum ToolError {
    /// The model asked for something that cannot be done. This does not count against the failure budget.
    Malformed(String),
    /// The tool tried, and failed.
    Failed(String),
}

/// Reading the arguments gives plain messages, and each is the model's mistake.
impl From<String> for ToolError {
    fn from(message: String) -> Self {
        Self::Malformed(message)
    }
}
