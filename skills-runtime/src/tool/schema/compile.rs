//! Compiles a schema ahead of any call: a validator for each of its parts, and the target of each reference.

use std::collections::HashMap;
use std::ptr;

use jsonschema::{Draft, ReferencingError, Registry, ValidationError, Validator, ValidatorMap};
use serde_json::{Value, json};

use super::entries;

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

/// A part of the schema is known by its address, which holds since the root is in an `Arc` and never changes.
type Address = usize;

pub(super) struct Compiled {
    validators: ValidatorMap,
    /// The place of each part, as in `#/properties/city`.
    places: HashMap<Address, String>,
    /// The part to which each reference leads.
    targets: HashMap<Address, Address>,
    /// For each key of a `patternProperties`, a validator of the strings that match it.
    key_patterns: HashMap<String, Validator>,
}

impl Compiled {
    /// An error says why `root` cannot be enforced.
    pub(super) fn new(root: &Value) -> Result<Self, String> {
        if !root.is_object() {
            return Err("its schema must be a JSON object".to_owned());
        }
        let validators = validators(root).map_err(|error| match error.instance_path().as_str() {
            "" => format!("its schema is invalid: {error}"),
            place => format!("its schema is invalid at `{place}`: {error}"),
        })?;
        let parts = parts(root);
        let draft = validators.get("#").map(Validator::draft).unwrap_or_default();
        let targets = targets(root, draft).map_err(|error| format!("its schema is invalid: {error}"))?;
        let key_patterns = (parts.iter().flat_map(|(part, _)| entries(&part["patternProperties"])))
            .filter_map(|(pattern, _)| {
                Some((pattern.to_owned(), jsonschema::validator_for(&json!({"pattern": pattern})).ok()?))
            })
            .collect();
        let places = parts.into_iter().map(|(part, place)| (address(part), place)).collect();
        Ok(Self { validators, places, targets, key_patterns })
    }

    pub(super) fn validator(&self, part: &Value) -> Option<&Validator> {
        self.validators.get(self.places.get(&address(part))?)
    }

    /// The JSON pointer of the schema that `part` refers to.
    pub(super) fn target(&self, part: &Value) -> Option<&str> {
        self.places.get(self.targets.get(&address(part))?)?.strip_prefix('#')
    }

    pub(super) fn key_matches(&self, pattern: &str, key: &str) -> bool {
        self.key_patterns.get(pattern).is_some_and(|validator| validator.is_valid(&key.into()))
    }
}

fn validators(root: &Value) -> Result<ValidatorMap, ValidationError<'static>> {
    let options = || jsonschema::options().offline().should_validate_formats(false);
    options().build_map(root).or_else(|error| {
        // Servers often leave out `$schema`, and still write a tuple as the drafts before 2020-12 did.
        let older = || options().with_draft(Draft::Draft201909).build_map(root).ok();
        root.get("$schema").is_none().then(older).flatten().ok_or(error)
    })
}

/// Every value in `root`, with its place. A schema can be under any key, such as the `components` of `OpenAPI`.
fn parts(root: &Value) -> Vec<(&Value, String)> {
    let (mut found, mut unread) = (Vec::new(), vec![(root, "#".to_owned())]);
    while let Some((part, place)) = unread.pop() {
        let named = entries(part).map(|(key, inner)| (key.replace('~', "~0").replace('/', "~1"), inner));
        let listed = items(part).enumerate().map(|(index, inner)| (index.to_string(), inner));
        unread.extend(named.chain(listed).map(|(step, inner)| (inner, format!("{place}/{step}"))));
        found.push((part, place));
    }
    found
}

/// Resolves each reference as the validator does. A dynamic one is given the target that it has where it is written.
fn targets(root: &Value, draft: Draft) -> Result<HashMap<Address, Address>, ReferencingError> {
    const BASE: &str = "json-schema:///";

    let registry = Registry::new().draft(draft).add(BASE, root)?.prepare()?;
    let mut unread = vec![(root, registry.resolver(jsonschema::uri::from_str(BASE)?))];
    let mut targets = HashMap::new();
    while let Some((part, outer)) = unread.pop() {
        // The walk also meets data, such as a `default`, in which an `$id` or a `$ref` need not resolve.
        let resolver = outer.in_subresource(draft.create_resource_ref(part)).unwrap_or(outer);
        if let Some(reference) = REFERENCES.iter().find_map(|key| part[key].as_str())
            && let Ok(target) = resolver.lookup(reference)
        {
            targets.insert(address(part), address(target.contents()));
        }
        let inner = entries(part).map(|(_, inner)| inner).chain(items(part));
        unread.extend(inner.map(|inner| (inner, resolver.clone())));
    }
    Ok(targets)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn address(part: &Value) -> Address {
    ptr::from_ref(part).addr()
}
