//! Checks arguments against their Rust type, which knows things that its schema does not, such as serde aliases.

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value};

use crate::discovery::arguments::decoded;

/// The checks for one Rust type of arguments.
#[derive(Debug, Clone, Copy)]
pub(super) struct Decoder {
    pub(super) check: fn(&Value) -> Result<(), String>,
    field_name: fn(&str, &Value) -> Option<String>,
}

impl Decoder {
    pub(super) fn of<A: DeserializeOwned>() -> Self {
        Self { check: |arguments| decode::<A>(arguments).map(drop), field_name: field_name::<A> }
    }

    /// Gives each argument that was sent under a serde alias the name that it has in `properties`.
    pub(super) fn rename_aliases(self, properties: &Value, arguments: &mut Map<String, Value>) {
        let undeclared = arguments.iter().filter(|(key, _)| properties.get(key).is_none());
        let aliases = undeclared.filter_map(|(key, value)| {
            let name = (self.field_name)(key, value).or_else(|| (self.field_name)(key, &decoded(value)?))?;
            Some((key.clone(), name))
        });
        for (alias, name) in aliases.collect::<Vec<_>>() {
            // If the model sent both the alias and the name, both stay, and decoding reports the duplicate.
            if !arguments.contains_key(&name)
                && let Some(value) = arguments.remove(&alias)
            {
                arguments.insert(name, value);
            }
        }
    }
}

pub(super) fn decode<A: DeserializeOwned>(arguments: &Value) -> Result<A, String> {
    serde_path_to_error::deserialize(arguments).map_err(|error| error.to_string())
}

/// The field that `key` fills. serde does not list aliases, but it names the field when a key comes twice.
fn field_name<A: DeserializeOwned>(key: &str, value: &Value) -> Option<String> {
    let error = A::deserialize(MapDeserializer::new([(key, value); 2].into_iter())).err()?.to_string();
    Some(error.strip_prefix("duplicate field `")?.strip_suffix('`')?.to_owned())
}
