//! The JSON Schema of a tool's arguments: what a model is shown of it, and how a call is checked against it.
//!
//! The `jsonschema` crate decides whether a value fits. The code here does what JSON Schema does not: it brings
//! arguments to one spelling, finds unknown ones, and follows serde's choice among the variants of an untagged enum.

mod compile;
mod inline;
mod mistake;
mod normalize;
mod parts;
mod portable;
mod untagged;
mod validate;

use std::slice;
use std::sync::Arc;

use serde_json::Value;

use self::compile::Compiled;

/// The full schema, compiled.
pub(super) struct Schema {
    pub(super) root: Arc<Value>,
    origin: Origin,
    /// An error says why the schema cannot be enforced.
    compiled: Result<Compiled, String>,
}

/// Where a schema comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// schemars made it of the Rust type into which serde decodes the arguments.
    Derived,
    /// The program gave it, and the tool gets the arguments as JSON.
    Given,
}

impl Schema {
    pub(super) fn new(root: Value, origin: Origin) -> Self {
        let root = Arc::new(root);
        Self { compiled: Compiled::new(&root), root, origin }
    }

    /// Why this schema cannot be enforced, if it cannot. Such a tool is not offered.
    pub(super) fn flaw(&self) -> Option<&str> {
        self.compiled.as_ref().err().map(String::as_str)
    }

    /// The schema that `schema` refers to, if it is a reference.
    fn target(&self, schema: &Value) -> Option<&Value> {
        self.root.pointer(self.compiled.as_ref().ok()?.target(schema)?)
    }

    /// Whether `value` fits `part`, which lies inside the root.
    fn fits(&self, part: &Value, value: &Value) -> bool {
        self.validator(part).is_some_and(|validator| validator.is_valid(value))
    }

    fn validator(&self, part: &Value) -> Option<&jsonschema::Validator> {
        self.compiled.as_ref().ok()?.validator(part)
    }
}

/// The items of `value` if it is a list, or else `value` itself. Nulls are left out.
fn present(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    let items = value.as_array().map_or(slice::from_ref(value), Vec::as_slice);
    items.iter().filter(|item| !item.is_null())
}

/// The entries of an object, and none of any other value.
fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> + Clone {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The names in the `required` of `schema`.
fn required(schema: &Value) -> impl Iterator<Item = &str> {
    present(&schema["required"]).filter_map(Value::as_str)
}

/// The schemas in the `anyOf` and the `oneOf` of `schema`.
fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    present(&schema["anyOf"]).chain(present(&schema["oneOf"]))
}

/// The values in the `enum` and the `const` of `schema`.
fn choices(schema: &Value) -> impl Iterator<Item = &Value> {
    schema["enum"].as_array().into_iter().flatten().chain(schema.get("const"))
}
