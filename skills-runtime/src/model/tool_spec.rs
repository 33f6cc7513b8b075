//! The description of a tool, whatever the provider.

use std::sync::Arc;

use serde_core::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

use super::{ToolAnnotations, strict_schema};

/// A tool as a model is told of it. Cheap to clone.
///
/// It serializes as an object with `name`, `description` and `parameters`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolSpec(Arc<Spec>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Spec {
    name: String,
    description: String,
    parameters: Value,
    /// What `parameters` was simplified from, if it was.
    full_schema: Option<Arc<Value>>,
    annotations: Option<ToolAnnotations>,
}

impl ToolSpec {
    pub(crate) fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self::simplified(name.into(), description.into(), parameters, None)
    }

    pub(crate) fn simplified(
        name: String,
        description: String,
        parameters: Value,
        full_schema: Option<Arc<Value>>,
    ) -> Self {
        Self(Arc::new(Spec { name, description, parameters, full_schema, annotations: None }))
    }

    pub(crate) fn annotated(mut self, annotations: ToolAnnotations) -> Self {
        Arc::make_mut(&mut self.0).annotations = Some(annotations);
        self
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

    /// What the tool says of its effects. Every built-in tool does.
    pub fn annotations(&self) -> Option<ToolAnnotations> {
        self.0.annotations
    }

    /// The schema for `OpenAI`'s strict mode, in which every argument is required and an optional one may be `null`.
    ///
    /// `None` if the arguments cannot be expressed in that mode: they hold a map, a tuple or a value of any type, are an enum
    /// at the top, or nest over ten deep.
    pub fn strict_parameters(&self) -> Option<Value> {
        strict_schema::of(self.0.full_schema.as_deref().unwrap_or(&self.0.parameters))
    }
}

impl Serialize for ToolSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut spec = serializer.serialize_struct("ToolSpec", 3)?;
        spec.serialize_field("name", self.name())?;
        spec.serialize_field("description", self.description())?;
        spec.serialize_field("parameters", self.parameters())?;
        spec.end()
    }
}
