//! The description of a tool, whatever the provider.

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
