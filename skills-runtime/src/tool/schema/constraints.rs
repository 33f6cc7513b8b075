//! The keywords that judge a value without looking at another schema.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde_json::{Number, Value};

use super::{Mistake, Schema, present};

impl Schema {
    /// Checks bounds, sizes and patterns.
    pub(super) fn check_constraints(&self, schema: &Value, value: &Value) -> Result<(), Mistake> {
        let broken = match value {
            Value::Number(number) => broken_bound(schema, number),
            Value::String(text) => {
                let pattern = || schema["pattern"].as_str().filter(|pattern| !self.matches(pattern, text));
                broken_size(schema, ["minLength", "maxLength", "characters"], || text.chars().count())
                    .or_else(|| Some(format!("must match the pattern `{}`", pattern()?)))
            }
            Value::Array(items) => {
                let repeats = || items.iter().collect::<HashSet<_>>().len() < items.len();
                broken_size(schema, ["minItems", "maxItems", "items"], || items.len()).or_else(|| {
                    (schema["uniqueItems"] == true && repeats()).then(|| "must not repeat an item".into())
                })
            }
            Value::Object(map) => {
                broken_size(schema, ["minProperties", "maxProperties", "keys"], || map.len())
            }
            Value::Null | Value::Bool(_) => None,
        };
        broken.map_or(Ok(()), |message| Err(Mistake::new(message)))
    }
}

/// Whether `value` has a type that the keyword `type` allows.
pub(super) fn has_type(schema: &Value, value: &Value) -> bool {
    let is = |name: &Value| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && is_whole(float(number))),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    };
    schema["type"].is_null() || present(&schema["type"]).any(is)
}

/// Whether `value` is one that the keywords `const` and `enum` allow.
pub(super) fn is_choice(schema: &Value, value: &Value) -> bool {
    let is = |choice: &Value| match (choice, value) {
        (Value::Number(choice), Value::Number(number)) => compare(choice, number).is_eq(),
        _ => choice == value,
    };
    schema.get("const").is_none_or(is)
        && schema["enum"].as_array().is_none_or(|choices| choices.iter().any(is))
}

fn broken_bound(schema: &Value, number: &Number) -> Option<String> {
    type Test = fn(&Number, &Number) -> bool;
    const BOUNDS: [(&str, Test, &str); 5] = [
        ("minimum", |number, bound| compare(number, bound).is_ge(), "at least"),
        ("maximum", |number, bound| compare(number, bound).is_le(), "at most"),
        ("exclusiveMinimum", |number, bound| compare(number, bound).is_gt(), "more than"),
        ("exclusiveMaximum", |number, bound| compare(number, bound).is_lt(), "less than"),
        ("multipleOf", is_multiple, "a multiple of"),
    ];
    BOUNDS.iter().find_map(|(key, holds, words)| {
        let bound = schema[key].as_number().filter(|bound| !holds(number, bound))?;
        Some(format!("must be {words} {bound}"))
    })
}

fn broken_size(schema: &Value, [least, most, unit]: [&str; 3], size: impl Fn() -> usize) -> Option<String> {
    [(least, Ordering::Less, "at least"), (most, Ordering::Greater, "at most")].iter().find_map(
        |(key, wrong, words)| {
            let bound = schema[key].as_number().filter(|bound| compare(&size().into(), bound) == *wrong)?;
            Some(format!("must have {words} {bound} {unit}"))
        },
    )
}

/// Whole numbers are compared exactly, since a float cannot tell large ones apart.
fn compare(a: &Number, b: &Number) -> Ordering {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => float(a).partial_cmp(&float(b)).unwrap_or(Ordering::Less),
    }
}

fn is_multiple(number: &Number, step: &Number) -> bool {
    if let (Some(number), Some(step)) = (number.as_i128(), step.as_i128()) {
        return number.checked_rem(step) == Some(0);
    }
    // 0.07 is a multiple of 0.01, though their floats divide to a little over 7.
    let quotient = float(number) / float(step);
    (quotient - quotient.round()).abs() <= 4.0 * f64::EPSILON * quotient.abs()
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

fn float(number: &Number) -> f64 {
    number.as_f64().unwrap_or(f64::NAN)
}
