//! Reads the known fields out of parsed frontmatter.

use serde_json::{Map, Value as Json};

use super::lists::{self, Separator};
use super::node::{Node, Shape};
use super::{Document, Findings, checklist, fixes, governance};
use crate::loader::rule::Rule;
use crate::record::Fields;

/// Reads every field that it can, and reports those of the wrong shape.
pub(super) fn read(root: &Node, findings: &mut Findings<'_>) -> Document {
    let mut reader = Reader { root, findings };
    let name = reader.required("name", "the name of the skill's folder");
    let description = reader.required("description", "what the skill does and when to use it");
    let metadata = reader.metadata();
    // Any tool may keep its own data under `metadata`, so there another shape is no error.
    let nested = |key| metadata?.get(key);
    let nested_text = |key| nested(key)?.text().map(str::to_owned);

    let mut fields = Fields {
        name: name.clone().unwrap_or_default(),
        description: description.unwrap_or_default(),
        license: reader.text("license"),
        compatibility: reader.text("compatibility"),
        version: reader.text("version").or_else(|| nested_text("version")),
        author: reader.text("author").or_else(|| nested_text("author")),
        tags: reader
            .list("tags", Separator::Comma)
            .or_else(|| lists::read(nested("tags")?, Separator::Comma).ok())
            .unwrap_or_default(),
        allowed_tools: reader.list("allowed-tools", Separator::CommaOrSpace).unwrap_or_default(),
        hidden: reader.flag("disable-model-invocation"),
        metadata: metadata.map(scalars).unwrap_or_default(),
        checklist: root.get("checklist").map(|node| checklist::read(node, findings)).unwrap_or_default(),
        ..Fields::default()
    };
    fields.frontmatter = remainder(root, &fields);
    let (governance, guardrails) = governance::read(root, findings);
    fields.guardrails = guardrails;

    let name_span = name.and(root.get("name")).map(|node| node.span.clone());
    Document { fields, governance, name_span, ..Document::default() }
}

struct Reader<'a, 'f, 's> {
    root: &'a Node,
    findings: &'f mut Findings<'s>,
}

impl<'a> Reader<'a, '_, '_> {
    fn required(&mut self, key: &str, content: &str) -> Option<String> {
        if self.root.get(key).is_none() {
            let (span, flaw) = match self.root.entry(key) {
                Some((written, _)) => (&written.span, "empty"),
                None => (&self.root.span, "missing"),
            };
            let help = format!("set `{key}` to {content}");
            let message = format!("the field `{key}` is {flaw}");
            let Findings { source, folder_name, .. } = *self.findings;
            let fix = if key == "name" { fixes::missing_name(source, self.root, folder_name) } else { None };
            self.findings.add_with_fix(Rule::MissingField, span, &message, &help, fix);
        }
        self.text(key)
    }

    fn text(&mut self, key: &str) -> Option<String> {
        let node = self.root.get(key)?;
        if node.text().is_none() {
            let help = "write it as one piece of text, in double quotes if it starts with `[` or `{`";
            self.wrong_shape(key, node, "text", help);
        }
        node.text().map(str::to_owned)
    }

    fn list(&mut self, key: &str, separator: Separator) -> Option<Vec<String>> {
        let help = format!("write `{key}: [one, two]`, with quotes around an entry that holds `: `");
        lists::read(self.root.get(key)?, separator)
            .map_err(|node| self.wrong_shape(key, node, "text or a list of text", &help))
            .ok()
    }

    fn flag(&mut self, key: &str) -> bool {
        let Some(node) = self.root.get(key) else { return false };
        // YAML 1.1, which Python's loaders speak, also has the other spellings.
        match node.text().unwrap_or_default().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => return true,
            "false" | "no" | "off" => {}
            _ => self.wrong_shape(key, node, "`true` or `false`", &format!("write `{key}: true`")),
        }
        false
    }

    fn metadata(&mut self) -> Option<&'a Node> {
        let node = self.root.get("metadata")?;
        if !matches!(node.shape, Shape::Map(_)) {
            self.wrong_shape("metadata", node, "a map", "write indented `key: value` lines under it");
        }
        Some(node)
    }

    fn wrong_shape(&mut self, key: &str, node: &Node, expected: &str, help: &str) {
        let message = format!("`{key}` must be {expected}, but holds {}", node.describe());
        self.findings.add(Rule::FieldType, &node.span, message, help);
    }
}

fn scalars(map: &Node) -> Vec<(String, String)> {
    map.entries().iter().filter_map(|(key, value)| Some((key.to_key(), value.text()?.to_owned()))).collect()
}

/// The frontmatter as JSON, less what `fields` already holds to the letter.
fn remainder(root: &Node, fields: &Fields) -> Option<String> {
    let is_held = |(key, value): &(String, Json)| match key.as_str() {
        "name" => *value == fields.name,
        "description" => *value == fields.description,
        _ => false,
    };
    let entries = root.entries().iter().map(|(key, value)| (key.to_key(), value.to_json()));
    let rest: Map<String, Json> = entries.filter(|entry| !is_held(entry)).collect();
    (!rest.is_empty()).then(|| Json::Object(rest).to_string())
}
