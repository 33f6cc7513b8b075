//! Builds JSON objects without `collect`, which compiles a sort for each kind of iterator in every user's first build.

use serde_json::{Map, Value};

pub(crate) fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    let mut object = Map::new();
    for (key, value) in entries {
        object.insert(key.to_owned(), value);
    }
    object
}
