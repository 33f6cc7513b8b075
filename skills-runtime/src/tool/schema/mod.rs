//! The JSON Schema of a tool's arguments: what a model is shown of it, and how a call is checked against it.
//!
//! A general validator would not do. A call may use a serde alias, which no schema shows, and the schema also
//! decides which strings to decode.

mod constraints;
mod inline;
mod keywords;
mod normalize;
mod parts;
mod portable;
mod validate;

use std::slice;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use self::keywords::Patterns;
pub(super) use self::validate::Mode;

/// The full schema.
#[derive(Debug)]
pub(super) struct Schema {
    pub(super) root: Arc<Value>,
    /// Compiled on first use, since tools are made again whenever skills are bound.
    patterns: OnceLock<Patterns>,
}

impl Schema {
    pub(super) fn new(root: Value) -> Self {
        Self { root: Arc::new(root), patterns: OnceLock::new() }
    }

    /// The schema that the `$ref` of `schema` points to.
    fn target(&self, schema: &Value) -> Option<&Value> {
        self.root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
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

/// What is wrong with a value, and where in the arguments it is.
#[derive(Debug)]
pub(super) struct Mistake {
    /// As in `.parcel.inside[0]`.
    path: String,
    message: String,
}

impl Mistake {
    fn new(message: impl Into<String>) -> Self {
        Self { path: String::new(), message: message.into() }
    }

    fn at_key(self, key: &str) -> Self {
        Self { path: format!(".{key}{}", self.path), ..self }
    }

    fn at_index(self, index: usize) -> Self {
        Self { path: format!("[{index}]{}", self.path), ..self }
    }
}

impl From<Mistake> for String {
    fn from(Mistake { path, message }: Mistake) -> Self {
        if path.is_empty() { message } else { format!("{}: {message}", path.trim_start_matches('.')) }
    }
}
