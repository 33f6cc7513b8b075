//! The known top-level keys, and the fields that are read from them. A new field needs a line in each.

use serde_json::Value as Json;

use super::lists::{self, Separator};
use super::{Node, Shape, checklist, governance, requires};
use crate::fields::Fields;
use crate::suggest::within_one_typo;

/// The shape that a key's value must have.
#[derive(Clone, Copy)]
pub(crate) enum Expected {
    Text,
    /// Text or a list of text.
    List,
    Flag,
    Map,
    /// Any shape will do, or the key has a rule of its own.
    Any,
}

/// The keys of the Agent Skills specification.
pub(crate) const SPECIFIED: &[(&str, Expected)] = &[
    ("name", Expected::Text),
    ("description", Expected::Text),
    ("license", Expected::Text),
    ("compatibility", Expected::Text),
    ("metadata", Expected::Map),
    ("allowed-tools", Expected::List),
];

/// The other keys that are read.
const EXTENSIONS: &[(&str, Expected)] = &[
    ("version", Expected::Text),
    ("author", Expected::Text),
    ("tags", Expected::List),
    ("governance", Expected::Any),
    ("checklist", Expected::Any),
    ("requires", Expected::Any),
    ("disable-model-invocation", Expected::Flag),
    ("when_to_use", Expected::Any),
];

/// Fields that hold one value. Their plural is another tool's field for several, not a typo.
const SINGULAR: &[&str] = &["name", "license", "version", "author"];

/// Reads every field that it can. One of the wrong shape is absent, and a rule reports it.
pub(super) fn read(root: &Node) -> Fields {
    let text = |key| root.get(key)?.text().map(str::to_owned);
    let list = |node: Option<&Node>, separator| lists::read(node?, separator);
    let metadata = root.get("metadata");
    let nested = |key| metadata?.get(key);
    let nested_text = |key| nested(key)?.text().map(str::to_owned);

    let mut fields = Fields {
        name: text("name").unwrap_or_default(),
        description: text("description").unwrap_or_default(),
        when_to_use: root.get("when_to_use").and_then(when_to_use),
        license: text("license"),
        compatibility: text("compatibility"),
        version: text("version").or_else(|| nested_text("version")),
        author: text("author").or_else(|| nested_text("author")),
        tags: list(root.get("tags"), Separator::Comma)
            .or_else(|| list(nested("tags"), Separator::Comma))
            .unwrap_or_default(),
        allowed_tools: list(root.get("allowed-tools"), Separator::CommaOrSpace).unwrap_or_default(),
        guardrails: governance::guardrails(root),
        hidden: root.get("disable-model-invocation").and_then(Node::flag).unwrap_or_default(),
        has_hooks: root.get("hooks").is_some(),
        metadata: metadata.map(scalars).unwrap_or_default(),
        checklist: root.get("checklist").map(checklist::read).unwrap_or_default(),
        requires: requires::read(root),
        ..Fields::default()
    };
    fields.frontmatter = remainder(root, &fields);
    fields
}

/// Claude Code's field. Some authors write it as a list, and any other shape is kept as an unknown key would be.
fn when_to_use(node: &Node) -> Option<String> {
    let Shape::List(items) = &node.shape else { return node.text().map(str::to_owned) };
    Some(items.iter().map(Node::text).collect::<Option<Vec<_>>>()?.join("; "))
}

fn scalars(map: &Node) -> Vec<(String, String)> {
    map.entries().iter().filter_map(|(key, value)| Some((key.to_key(), value.text()?.to_owned()))).collect()
}

/// The frontmatter as JSON, less a `name` and a `description` that `fields` hold unchanged.
fn remainder(root: &Node, fields: &Fields) -> Option<String> {
    let mut rest = root.to_object();
    rest.retain(|key, value| match key.as_str() {
        "name" => *value != fields.name,
        "description" => *value != fields.description,
        _ => true,
    });
    (!rest.is_empty()).then(|| Json::Object(rest).to_string())
}

pub(crate) fn known_keys() -> impl Iterator<Item = &'static str> {
    SPECIFIED.iter().chain(EXTENSIONS).map(|&(key, _)| key)
}

pub(crate) fn expected(key: &str) -> Expected {
    SPECIFIED.iter().chain(EXTENSIONS).find(|(known, _)| *known == key).map_or(Expected::Any, |known| known.1)
}

/// The known key that `written` is a near miss of.
pub(crate) fn meant_key(written: &str) -> Option<&'static str> {
    let is_plural = written.strip_suffix('s').is_some_and(|singular| SINGULAR.contains(&singular));
    if is_plural || written == "required" || known_keys().any(|key| key == written) {
        return None;
    }
    known_keys().find(|key| within_one_typo(written, key) || have_same_letters(written, key))
}

pub(super) fn have_same_letters(a: &str, b: &str) -> bool {
    let letters = |key: &str| key.replace(['-', '_', ' '], "").to_lowercase();
    letters(a) == letters(b)
}
