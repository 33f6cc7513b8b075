//! Checks that arguments fit their schema.

use std::cell::Cell;

use serde_json::{Map, Value};

use super::constraints::{has_type, is_choice};
use super::parts::item;
use super::{Mistake, Schema, entries, present, required};
use crate::wording;

/// How often one call may compare a value with a schema. Nested alternatives multiply the comparisons.
const MAX_STEPS: usize = 5_000_000;

/// How deep schemas may nest during a check. The limit ends a cycle of references.
const MAX_DEPTH: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::tool) enum Mode {
    /// The schema alone decides.
    Exact,
    /// serde has accepted the arguments. So a `null` passes, as does a key or a variant's name that may be an alias.
    Decoded,
}

type Checked = Result<(), Mistake>;

struct Validator<'a> {
    schema: &'a Schema,
    steps: &'a Cell<usize>,
    mode: Mode,
    depth: usize,
}

impl Schema {
    pub(in crate::tool) fn validate(&self, arguments: &Value, mode: Mode) -> Checked {
        self.validate_part(&self.root, arguments, mode)
    }

    pub(super) fn validate_part(&self, part: &Value, value: &Value, mode: Mode) -> Checked {
        let steps = Cell::new(0);
        let checked = Validator { schema: self, steps: &steps, mode, depth: 0 }.check(part, value);
        // Under `not` or `anyOf`, giving up would otherwise count as an ordinary mismatch.
        if steps.get() > MAX_STEPS {
            Err(Mistake::new("they are too large or complex to check"))
        } else {
            checked
        }
    }
}

impl Validator<'_> {
    fn check(&self, schema: &Value, value: &Value) -> Checked {
        if self.depth > MAX_DEPTH {
            self.steps.set(MAX_STEPS);
        }
        self.steps.set(self.steps.get() + 1);
        if schema == false || self.steps.get() > MAX_STEPS {
            return Err(Mistake::new("is not allowed"));
        }
        if !schema.is_object() || (self.mode == Mode::Decoded && value.is_null()) {
            return Ok(());
        }
        if !has_type(schema, value) {
            return Err(Mistake::new(format!("must have the type {}", schema["type"])));
        }
        let may_be_alias = self.mode == Mode::Decoded && value.is_string();
        if !may_be_alias && !is_choice(schema, value) {
            let choices: Vec<String> = choices(schema).map(Value::to_string).collect();
            return Err(Mistake::new(format!("must be {}", choices.join(" or "))));
        }
        self.schema.check_constraints(schema, value)?;

        let inner = Self { depth: self.depth + 1, ..*self };
        match value {
            Value::Array(items) => items.iter().enumerate().try_for_each(|(index, value)| {
                inner.check(item(schema, index), value).map_err(|mistake| mistake.at_index(index))
            })?,
            Value::Object(map) => inner.check_object(schema, map)?,
            _ => {}
        }
        inner.check_combinations(schema, value)
    }

    fn check_object(&self, schema: &Value, map: &Map<String, Value>) -> Checked {
        let mut may_have_alias = false;
        for (key, value) in map {
            if let Some(names) = schema.get("propertyNames") {
                self.check(names, &key.as_str().into()).map_err(|mistake| mistake.at_key(key))?;
            }
            let mut declared = self.schema.declared(schema, key);
            if declared.is_empty() {
                may_have_alias = self.mode == Mode::Decoded;
                match &schema["additionalProperties"] {
                    Value::Bool(false) if may_have_alias => {}
                    Value::Bool(false) => return Err(unknown_key(key, &[schema])),
                    additional => declared.push(additional),
                }
            }
            declared
                .iter()
                .try_for_each(|part| self.check(part, value))
                .map_err(|mistake| mistake.at_key(key))?;
        }
        match required(schema).find(|&key| !may_have_alias && !map.contains_key(key)) {
            Some(key) => Err(Mistake::new(format!("missing field `{key}`"))),
            None => Ok(()),
        }
    }

    fn check_combinations(&self, schema: &Value, value: &Value) -> Checked {
        self.schema.included(schema).try_for_each(|part| self.check(part, value))?;
        let fits = |part| self.exact().check(part, value).is_ok();
        if schema.get("not").is_some_and(fits) {
            return Err(Mistake::new("is not allowed"));
        }
        if let Some(condition) = schema.get("if") {
            self.check(&schema[if fits(condition) { "then" } else { "else" }], value)?;
        }
        for (key, most) in [("anyOf", usize::MAX), ("oneOf", 1)] {
            if let Some(alternatives) = schema.get(key) {
                self.check_alternatives(alternatives, most, value)?;
            }
        }
        Ok(())
    }

    /// At least one of the `alternatives` must fit, and no more than `most`.
    fn check_alternatives(&self, alternatives: &Value, most: usize, value: &Value) -> Checked {
        let closest = self.schema.closest(alternatives, value);
        let mut mistakes: Vec<_> =
            closest.iter().filter_map(|part| self.exact().check(part, value).err()).collect();
        match closest.len() - mistakes.len() {
            0 => {}
            fitting if fitting <= most => return Ok(()),
            _ => return Err(Mistake::new("fits more than one of the alternatives")),
        }
        // serde takes `{"cash": null}` for `"cash"`, and a guardrail that looks for the string would miss it.
        if present(alternatives)
            .flat_map(choices)
            .filter_map(Value::as_str)
            .any(|key| value.get(key).is_some())
        {
            return Err(Mistake::new("give the choice as a string"));
        }
        if self.mode == Mode::Decoded && closest.iter().any(|part| self.check(part, value).is_ok()) {
            return Ok(());
        }
        let only = mistakes.pop().filter(|_| mistakes.is_empty());
        Err(only.unwrap_or_else(|| Mistake::new("fits none of the alternatives")))
    }

    fn exact(&self) -> Self {
        Self { mode: Mode::Exact, ..*self }
    }
}

/// The mistake of a `key` that none of `parts` declares.
pub(super) fn unknown_key(key: &str, parts: &[&Value]) -> Mistake {
    let known = parts.iter().flat_map(|part| entries(&part["properties"])).map(|(name, _)| name);
    Mistake::new(wording::unknown("argument", key, known))
}

fn choices(schema: &Value) -> impl Iterator<Item = &Value> {
    present(&schema["enum"]).chain(schema.get("const"))
}
