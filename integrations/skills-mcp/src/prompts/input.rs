//! The arguments of a skill's prompt, and what a user gave for them.

use rmcp::ErrorData;
use rmcp::model::{JsonObject, PromptArgument};
use serde_json::Value;
use skills_runtime::Skill;

use crate::client::Client;

/// The argument that takes all that the user typed.
const WHOLE: &str = "arguments";

/// How many arguments a prompt has for Claude Code, which gives each one word. It shows them all to its user.
const WORD_SLOTS: usize = 40;

/// What a skill's frontmatter says of its arguments, and the client that they are offered to.
pub(super) struct Parameters {
    /// From `arguments`, by position.
    pub(super) names: Vec<String>,
    /// From `argument-hint`.
    hint: Option<String>,
    client: Client,
}

pub(super) struct Input {
    pub(super) parameters: Parameters,
    pub(super) whole: String,
    /// By position. A client can leave out any of the named ones.
    pub(super) words: Vec<Option<String>>,
    /// Whether the client may have had more words than there were arguments to put them in.
    pub(super) may_be_cut: bool,
}

impl Parameters {
    pub(super) fn of(skill: &Skill, client: Client) -> Self {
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
        Self { names: names.filter(is_name).map(str::to_owned).collect(), hint, client }
    }

    pub(super) fn are_declared(&self) -> bool {
        !self.names.is_empty() || self.hint.is_some()
    }

    /// The arguments through which this client passes on all that its user has typed.
    pub(super) fn describe(&self) -> Vec<PromptArgument> {
        let describe = |name: String| {
            let argument = PromptArgument::new(&name).with_required(self.client == Client::GeminiCli);
            match &self.hint {
                _ if name != WHOLE => argument,
                Some(hint) => argument.with_description(hint),
                None if self.names.is_empty() => argument.with_description("What to use the skill on"),
                None => argument.with_description(self.names.join(" ")),
            }
        };
        self.slots().into_iter().map(describe).collect()
    }

    fn slots(&self) -> Vec<String> {
        let is_whole = self.names.is_empty() || self.client == Client::GeminiCli;
        let mut slots = if is_whole { vec![WHOLE.to_owned()] } else { self.names.clone() };
        if self.client == Client::ClaudeCode {
            slots.extend((slots.len() + 1..=WORD_SLOTS).map(|position| position.to_string()));
        }
        slots
    }

    /// Reads the arguments that [`describe`](Self::describe) offers, or else a lone `arguments` with the whole input.
    pub(super) fn read(self, given: &JsonObject) -> Result<Input, ErrorData> {
        let value = |key: &str| given.get(key).and_then(text).filter(|text| !text.is_empty());
        let slots = self.slots();
        // For Claude Code, `arguments` is only the first of many slots, and holds one word.
        let is_a_word = slots.len() > 1 && slots.iter().any(|slot| slot == WHOLE);
        if given.len() == 1 && given.contains_key(WHOLE) && !is_a_word {
            let whole = value(WHOLE).unwrap_or_default();
            let words = split(&whole).into_iter().map(Some).collect();
            return Ok(Input { parameters: self, whole, words, may_be_cut: false });
        }
        if let Some(key) = given.keys().find(|key| !slots.contains(key)) {
            return Err(ErrorData::invalid_params(format!("the prompt takes {slots:?}, not {key:?}"), None));
        }
        let words: Vec<_> = slots.iter().map(|slot| value(slot)).collect();
        let whole = words.iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ");
        let may_be_cut = self.client == Client::ClaudeCode && words.last().is_some_and(Option::is_some);
        Ok(Input { parameters: self, whole, words, may_be_cut })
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
