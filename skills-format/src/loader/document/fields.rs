//! Reads the known fields out of parsed frontmatter.

use serde_json::Value as Json;

use super::lists::{self, Separator};
use super::node::{Node, Shape};
use super::{checklist, governance};
use crate::fields::Fields;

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
        metadata: metadata.map(scalars).unwrap_or_default(),
        checklist: root.get("checklist").map(checklist::read).unwrap_or_default(),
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

/// The frontmatter as JSON, less what `fields` already holds to the letter.
fn remainder(root: &Node, fields: &Fields) -> Option<String> {
    let rest = root.to_object(&|key, value| match key {
        "name" => *value != fields.name,
        "description" => *value != fields.description,
        _ => true,
    });
    (!rest.is_empty()).then(|| Json::Object(rest).to_string())
}
