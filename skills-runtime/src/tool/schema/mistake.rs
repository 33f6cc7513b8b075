//! Tells a model what is wrong with its arguments, in words that say what to send instead.

use std::ptr;

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::paths::LocationSegment;
use serde_json::Value;

use super::{Schema, alternatives, choices, entries, present};
use crate::wording;

/// What is wrong with a value, and where in the arguments it is.
#[derive(Debug)]
pub(in crate::tool) struct Mistake {
    /// As in `.parcel.inside[0]`.
    path: String,
    message: String,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { path: String::new(), message: message.into() }
    }

    /// The mistake of a `key` that none of `parts` declares.
    pub(super) fn unknown_key(key: &str, parts: &[&Value]) -> Self {
        // serde would take `{"cash": null}` for `"cash"`, and a guardrail that looks for the string would miss it.
        if parts.iter().flat_map(|part| alternatives(part)).flat_map(choices).any(|choice| choice == key) {
            return Self::new("give the choice as a string");
        }
        let known = parts.iter().flat_map(|part| entries(&part["properties"])).map(|(name, _)| name);
        Self::new(wording::unknown("argument", key, known))
    }

    pub(super) fn at_key(self, key: &str) -> Self {
        Self { path: format!(".{key}{}", self.path), ..self }
    }

    pub(super) fn at_index(self, index: usize) -> Self {
        Self { path: format!("[{index}]{}", self.path), ..self }
    }

    fn at(self, error: &ValidationError<'_>) -> Self {
        error.instance_path().iter().rev().fold(self, |mistake, step| match step {
            LocationSegment::Property(key) => mistake.at_key(&key),
            LocationSegment::Index(index) => mistake.at_index(index),
        })
    }
}

impl From<Mistake> for String {
    fn from(Mistake { path, message }: Mistake) -> Self {
        if path.is_empty() { message } else { format!("{}: {message}", path.trim_start_matches('.')) }
    }
}

impl Schema {
    /// Rewords a validator's error, whose own text repeats the whole value and stops at a failed `anyOf`.
    pub(super) fn explain(&self, error: &ValidationError<'_>) -> Mistake {
        let (Kind::AnyOf { context } | Kind::OneOfNotValid { context }) = error.kind() else {
            return Mistake::new(message(error)).at(error);
        };
        let all = self.root.pointer(error.schema_path().as_str()).unwrap_or(&Value::Null);
        if let [closest] = self.closest(all, error.instance())[..]
            && let Some((_, errors)) = present(all).zip(context).find(|&(other, _)| ptr::eq(other, closest))
            && let Some(error) = errors.first()
        {
            return self.explain(error);
        }
        let are_choices = all.is_array() && present(all).all(|part| choices(part).next().is_some());
        let message = if are_choices {
            format!("must be {}", either(present(all).flat_map(choices)))
        } else {
            "fits none of the alternatives".to_owned()
        };
        Mistake::new(message).at(error)
    }
}

fn message(error: &ValidationError<'_>) -> String {
    match error.kind() {
        Kind::Type { kind: TypeKind::Single(name) } => format!("must have the type \"{name}\""),
        Kind::Type { kind: TypeKind::Multiple(names) } => {
            format!("must have the type {}", either(names.iter().map(|name| format!("\"{name}\""))))
        }
        Kind::Constant { expected_value } => format!("must be {expected_value}"),
        Kind::Enum { options } => format!("must be {}", either(options.as_array().into_iter().flatten())),
        Kind::Minimum { limit } => format!("must be at least {limit}"),
        Kind::Maximum { limit } => format!("must be at most {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("must be more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("must be less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Kind::MinLength { limit } => format!("must have at least {limit} characters"),
        Kind::MaxLength { limit } => format!("must have at most {limit} characters"),
        Kind::Pattern { pattern } => format!("must match the pattern `{pattern}`"),
        Kind::MinItems { limit } => format!("must have at least {limit} items"),
        Kind::MaxItems { limit } => format!("must have at most {limit} items"),
        Kind::UniqueItems => "must not repeat an item".to_owned(),
        Kind::MinProperties { limit } => format!("must have at least {limit} keys"),
        Kind::MaxProperties { limit } => format!("must have at most {limit} keys"),
        Kind::Required { property } => format!("missing field `{}`", property.as_str().unwrap_or_default()),
        Kind::OneOfMultipleValid { .. } => "fits more than one of the alternatives".to_owned(),
        Kind::FalseSchema | Kind::Not { .. } => "is not allowed".to_owned(),
        _ => error.masked_with("the value").to_string(),
    }
}

fn either(values: impl Iterator<Item: ToString>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(" or ")
}
