//! Reads a schema ahead of any call: compiles its patterns, and finds what cannot be enforced.

use std::collections::{HashMap, HashSet};
use std::ptr;

use fancy_regex::Regex;
use serde_json::Value;

use super::{Schema, entries, present};

/// `None` for a pattern that does not compile.
pub(super) type Patterns = HashMap<String, Option<Regex>>;

const UNSUPPORTED: [&str; 9] = [
    "$dynamicRef",
    "$recursiveRef",
    "additionalItems",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedItems",
    "unevaluatedProperties",
];

impl Schema {
    /// Why this schema cannot be enforced, if it cannot. Such a tool is not offered, since a call that breaks the
    /// schema could pass.
    pub(in crate::tool) fn unenforceable(&self) -> Option<&'static str> {
        if !self.root.is_object() {
            return Some("its schema must be a JSON object");
        }
        if self.patterns().values().any(Option::is_none) {
            return Some("its schema has a pattern that is not a valid regular expression");
        }
        self.subschemas().into_iter().find_map(|schema| {
            if UNSUPPORTED.iter().any(|key| schema.get(key).is_some()) {
                Some("its schema has `contains`, a dependency, a dynamic reference or an `unevaluated` keyword")
            } else if schema.get("$ref").is_some() && self.target(schema).is_none() {
                Some("its schema has a `$ref` that points to no part of it")
            } else {
                let is_old = schema["items"].is_array()
                    || ["exclusiveMinimum", "exclusiveMaximum"].iter().any(|key| schema[key].is_boolean());
                is_old.then_some("its schema has `items` or an exclusive bound in a form older than draft 2020-12")
            }
        })
    }

    /// A pattern that does not compile matches everything. Text that takes too long to match does not match.
    pub(super) fn matches(&self, pattern: &str, text: &str) -> bool {
        let regex = self.patterns().get(pattern).and_then(Option::as_ref);
        regex.is_none_or(|regex| regex.is_match(text).unwrap_or(false))
    }

    fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| {
            let patterns = self.subschemas().into_iter().flat_map(|schema| {
                entries(&schema["patternProperties"])
                    .map(|(pattern, _)| pattern)
                    .chain(schema["pattern"].as_str())
            });
            patterns.map(|pattern| (pattern.to_owned(), compile(pattern))).collect()
        })
    }

    /// The root, and every schema that it holds or refers to.
    fn subschemas(&self) -> Vec<&Value> {
        const NAMED: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
        const LISTED: [&str; 11] = [
            "items",
            "prefixItems",
            "additionalProperties",
            "propertyNames",
            "allOf",
            "anyOf",
            "oneOf",
            "not",
            "if",
            "then",
            "else",
        ];

        let (mut found, mut seen, mut next) = (vec![&*self.root], HashSet::new(), 0);
        while let Some(&schema) = found.get(next) {
            let named = NAMED.iter().flat_map(|key| entries(&schema[key])).map(|(_, inner)| inner);
            let listed = LISTED.iter().flat_map(|key| present(&schema[key]));
            // A target can be under any key, such as the `components` of an OpenAPI document.
            let inner = named.chain(listed).chain(self.target(schema));
            found.extend(inner.filter(|&inner| seen.insert(ptr::from_ref(inner))));
            next += 1;
        }
        found
    }
}

/// In JSON Schema `\d` and `\w` match only ASCII, but in Rust they match all of Unicode, so they are spelt out.
fn compile(pattern: &str) -> Option<Regex> {
    const CLASSES: [(&str, &str); 4] =
        [(r"\d", "[0-9]"), (r"\D", "[^0-9]"), (r"\w", "[0-9A-Za-z_]"), (r"\W", "[^0-9A-Za-z_]")];

    let ascii =
        |part: &str| CLASSES.iter().fold(part.to_owned(), |part, (class, set)| part.replace(class, set));
    let translated = pattern.split(r"\\").map(ascii).collect::<Vec<_>>().join(r"\\");
    let warn = |error: &_| tracing::warn!(pattern, %error, "a pattern in a tool's schema cannot be enforced");
    Regex::new(&translated).inspect_err(warn).ok()
}
