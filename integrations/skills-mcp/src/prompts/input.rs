//! The arguments of a skill's prompt, and what a user gave for them.

use rmcp::ErrorData;
use rmcp::model::{JsonObject, PromptArgument};
use serde_json::Value;
use skills_runtime::Skill;

/// The argument that takes all that the user typed.
const WHOLE: &str = "arguments";

/// What a skill's frontmatter says of its arguments.
pub(super) struct Parameters {
    /// From `arguments`, by position.
    pub(super) names: Vec<String>,
    /// From `argument-hint`.
    hint: Option<String>,
}

pub(super) struct Input {
    pub(super) parameters: Parameters,
    pub(super) whole: String,
    /// By position. A client can leave out any of the named ones.
    pub(super) words: Vec<Option<String>>,
}

impl Parameters {
    pub(super) fn of(skill: &Skill) -> Self {
        let frontmatter = skill.frontmatter();
        let items = |key: &str| {
            frontmatter[key].as_array().cloned().unwrap_or_else(|| vec![frontmatter[key].clone()])
        };
        let listed = items("arguments");
        // Some authors write `<file> [format]`, or a list of objects.
        let texts = listed.iter().filter_map(|item| item.as_str().or(item["name"].as_str()));
        let names = texts.flat_map(|text| text.split(|c: char| !is_name_char(c) && c != '-'));
        // YAML reads the usual hint, `[file]`, as a list.
        let hint = match &frontmatter["argument-hint"] {
            Value::Array(words) => {
                Some(format!("[{}]", words.iter().filter_map(text).collect::<Vec<_>>().join(", ")))
            }
            other => text(other),
        };
        let is_name = |name: &&str| name.starts_with(|c: char| is_name_char(c) && !c.is_ascii_digit());
        Self { names: names.filter(is_name).map(str::to_owned).collect(), hint }
    }

    pub(super) fn are_declared(&self) -> bool {
        !self.names.is_empty() || self.hint.is_some()
    }

    pub(super) fn describe(&self) -> Vec<PromptArgument> {
        let optional = |name: &str| PromptArgument::new(name).with_required(false);
        if self.names.is_empty() {
            return vec![
                optional(WHOLE).with_description(self.hint.as_deref().unwrap_or("What to use the skill on")),
            ];
        }
        self.names.iter().map(|name| optional(name)).collect()
    }

    /// Takes the named arguments or, in their place, the whole input.
    pub(super) fn read(self, given: &JsonObject) -> Result<Input, ErrorData> {
        let is_named = |key: &str| self.names.iter().any(|name| name == key);
        let has_whole = !is_named(WHOLE) && given.contains_key(WHOLE);
        let is_known = |key: &str| if has_whole { key == WHOLE } else { is_named(key) };
        if let Some(key) = given.keys().find(|key| !is_known(key)) {
            let known: Vec<_> = self.describe().into_iter().map(|argument| argument.name).collect();
            return Err(ErrorData::invalid_params(format!("the prompt takes {known:?}, not {key:?}"), None));
        }
        let value = |key: &str| given.get(key).and_then(text).filter(|text| !text.is_empty());
        let (whole, words) = if has_whole {
            let whole = value(WHOLE).unwrap_or_default();
            let words = split(&whole).into_iter().map(Some).collect();
            (whole, words)
        } else {
            let words: Vec<_> = self.names.iter().map(|name| value(name)).collect();
            (words.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" "), words)
        };
        Ok(Input { parameters: self, whole, words })
    }
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

/// Splits as a shell does, but `#123` is a word and not a comment. An unclosed quote, as in "don't", is plain text.
fn split(input: &str) -> Vec<String> {
    match shlex::split(&input.replace('#', "\0")) {
        Some(words) => words.iter().map(|word| word.replace('\0', "#")).collect(),
        None => input.split_whitespace().map(str::to_owned).collect(),
    }
}
