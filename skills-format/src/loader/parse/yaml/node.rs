//! Parsed YAML that remembers where each value is and how it was typed.

use std::ops::Range;

use serde_json::{Map, Value as Json};

/// A YAML value.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) shape: Shape,
    /// Where it is in the source. A value that is not written in one piece has its key's place.
    pub(crate) span: Range<usize>,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Null,
    /// The text as typed, and the number or boolean that YAML makes of it, if any.
    Scalar(String, Option<Json>),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// A scalar's text, trimmed, unless that leaves nothing.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Scalar(text, _) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    /// A scalar as a boolean.
    pub(crate) fn flag(&self) -> Option<bool> {
        crate::yaml_text::flag(self.text()?)
    }

    /// Whether there is nothing here, whatever the shape.
    pub(crate) fn is_empty(&self) -> bool {
        match &self.shape {
            Shape::Null | Shape::Scalar(..) => self.text().is_none(),
            Shape::List(items) => items.is_empty(),
            Shape::Map(entries) => entries.is_empty(),
        }
    }

    /// The keys and values of a map, or nothing.
    pub(crate) fn entries(&self) -> &[(Node, Node)] {
        match &self.shape {
            Shape::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The key and value of a map's entry, empty or not.
    pub(crate) fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key))
    }

    /// The value of a map's entry, unless it is empty.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value).filter(|value| !value.is_empty())
    }

    /// The shape, as a message words it.
    pub(crate) fn describe(&self) -> &'static str {
        match self.shape {
            Shape::Null => "empty",
            Shape::Scalar(..) => "text",
            Shape::List(_) => "a list",
            Shape::Map(_) => "a map",
        }
    }

    /// The node as the key of a JSON object.
    pub(crate) fn to_key(&self) -> String {
        match &self.shape {
            Shape::Scalar(text, _) => text.clone(),
            // Not as JSON, whose escapes would double with each key inside a key.
            Shape::Null => "null".to_owned(),
            Shape::List(items) => {
                format!("[{}]", items.iter().map(Self::to_key).collect::<Vec<_>>().join(", "))
            }
            Shape::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| format!("{}: {}", key.to_key(), value.to_key()));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match &self.shape {
            Shape::Null => Json::Null,
            Shape::Scalar(text, typed) => typed.clone().unwrap_or_else(|| text.as_str().into()),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Map(_) => self.to_object().into(),
        }
    }

    /// The entries of a map, as JSON.
    pub(crate) fn to_object(&self) -> Map<String, Json> {
        self.entries().iter().map(|(key, value)| (key.to_key(), value.to_json())).collect()
    }
}
