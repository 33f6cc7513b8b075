//! What passes between a model and a tool, whatever the provider.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

/// A tool as a model is told of it. Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolSpec(Arc<Spec>);

#[derive(Debug, PartialEq, Eq)]
struct Spec {
    name: String,
    description: String,
    parameters: Value,
}

impl ToolSpec {
    pub(crate) fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self(Arc::new(Spec { name: name.into(), description: description.into(), parameters }))
    }

    /// What the model calls the tool by.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What the tool does.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// The JSON Schema of the arguments: an object, with no references and no lists of types.
    pub fn parameters(&self) -> &Value {
        &self.0.parameters
    }
}

/// The answer to a tool call, to be passed on to the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolOutput {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

impl ToolOutput {
    pub(crate) fn ok(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false }
    }

    pub(crate) fn error(text: impl Into<String>) -> Self {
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
