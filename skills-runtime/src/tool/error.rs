//! Why a tool gave no result.

/// Why a tool gave no result, with the text for the model.
#[derive(Debug)]
pub(crate) enum ToolError {
    /// The model asked for something that cannot be done. This does not count against the failure budget.
    Malformed(String),
    /// The tool tried, and failed.
    Failed(String),
}

/// A plain message comes from reading the arguments, so it describes a mistake of the model's.
impl From<String> for ToolError {
    fn from(message: String) -> Self {
        Self::Malformed(message)
    }
}
