//! Environment variables, under the names that each cloud gives them.

use std::collections::HashMap;

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Provider {
    Volcengine,
    BytePlus,
    /// A private installation of Volcengine.
    VeStack,
}

pub(super) struct Vars {
    values: HashMap<String, String>,
    pub(super) provider: Provider,
}

/// A variable that is set.
#[derive(Clone, Copy)]
pub(super) struct Var<'a> {
    pub(super) name: &'a str,
    pub(super) value: &'a str,
}

impl Vars {
    pub(super) fn new(values: HashMap<String, String>) -> Result<Self, Error> {
        let vars = Self { values, provider: Provider::Volcengine };
        let named = vars.get("AGENTKIT_CLOUD_PROVIDER").or(vars.get("CLOUD_PROVIDER"));
        let provider = match named {
            Some(var) if var.value.eq_ignore_ascii_case("byteplus") => Provider::BytePlus,
            Some(var) if var.value.eq_ignore_ascii_case("vestack") => Provider::VeStack,
            // An unknown provider is an error, so that a typo cannot send private keys to the public cloud.
            Some(var) if !var.value.eq_ignore_ascii_case("volcengine") => {
                return Err(var.must_be("volcengine, byteplus or vestack"));
            }
            _ => Provider::Volcengine,
        };
        Ok(Self { provider, ..vars })
    }

    /// The variable, even if it is set to the empty string.
    pub(super) fn raw(&self, name: &str) -> Option<Var<'_>> {
        self.values.get_key_value(name).map(|(name, value)| Var { name, value: value.trim() })
    }

    pub(super) fn get(&self, name: &str) -> Option<Var<'_>> {
        self.raw(name).filter(|var| !var.value.is_empty())
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|var| var.value.to_owned())
    }

    /// The variable that ends in `suffix` and starts with the provider's name.
    pub(super) fn of_provider(&self, suffix: &str) -> Option<Var<'_>> {
        let prefixes: &[&str] =
            if self.provider == Provider::BytePlus { &["BYTEPLUS"] } else { &["VOLCENGINE", "VOLC"] };
        prefixes.iter().find_map(|prefix| self.get(&format!("{prefix}_{suffix}")))
    }
}

impl<'a> Var<'a> {
    /// The value is not repeated, since a key may have been pasted into the wrong variable.
    pub(super) fn must_be(self, expected: &str) -> Error {
        Error::Config(format!("{} must be {expected}", self.name))
    }

    /// A value that can be part of a host's name, a query or a signature's scope.
    pub(super) fn word(self) -> Result<&'a str, Error> {
        let is_word = self.value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if is_word { Ok(self.value) } else { Err(self.must_be("letters, digits, `-` and `_`")) }
    }
}
