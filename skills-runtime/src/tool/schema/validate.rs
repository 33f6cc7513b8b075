//! Checks arguments that are in their one spelling.

use serde_json::Value;

use super::mistake::Mistake;
use super::parts::item;
use super::{Origin, Schema};

type Checked = Result<(), Mistake>;

impl Schema {
    /// Checks what JSON Schema asks.
    pub(in crate::tool) fn validate(&self, arguments: &Value) -> Checked {
        self.validate_part(&self.root, arguments)
    }

    /// Checks what JSON Schema lets pass: that no key is unknown, if `is_strict`, and that a value keeps the bounds of
    /// the variant that serde will choose, rather than those of any variant.
    pub(in crate::tool) fn check_structure(&self, arguments: &Value, is_strict: bool) -> Checked {
        // A key that is still unknown to a Rust type could not be dropped, and may be an alias.
        self.check_value(vec![&self.root], arguments, is_strict || self.origin == Origin::Derived)
    }

    fn validate_part(&self, part: &Value, value: &Value) -> Checked {
        let validator = self.validator(part).ok_or_else(|| Mistake::new("cannot be checked"))?;
        validator.validate(value).map_err(|error| self.explain(&error))
    }

    fn check_value(&self, schemas: Vec<&Value>, value: &Value, is_strict: bool) -> Checked {
        let mut chosen = Vec::new();
        let parts = self.parts(schemas, value, |any_of| {
            let variant =
                (self.origin == Origin::Derived).then(|| self.serdes_choice(any_of, value)).flatten();
            chosen.extend(variant);
            variant.map_or_else(|| self.closest(any_of, value), |variant| vec![variant])
        });
        for (index, value) in value.as_array().into_iter().flatten().enumerate() {
            let schemas = parts.iter().filter_map(|part| item(part, index)).collect();
            self.check_value(schemas, value, is_strict).map_err(|mistake| mistake.at_index(index))?;
        }
        for (key, value) in value.as_object().into_iter().flatten() {
            match self.property(&parts, key) {
                Some(schemas) => {
                    self.check_value(schemas, value, is_strict).map_err(|mistake| mistake.at_key(key))?;
                }
                None if is_strict || parts.iter().all(|part| part["additionalProperties"] == false) => {
                    return Err(Mistake::unknown_key(key, &parts));
                }
                None => {}
            }
        }
        chosen.into_iter().try_for_each(|variant| self.validate_part(variant, value))
    }
}
