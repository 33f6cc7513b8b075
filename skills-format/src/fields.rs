//! A skill's fields, the same whether it is embedded, built in code or loaded.
//!
//! A new field is a member here, a line in the parser, and an accessor on the runtime's `Skill`.

use std::borrow::Cow;

use crate::needs::Requires;
use crate::pack::stored_structs;
use crate::provenance::{Inherited, Provenance};

/// What a skill's frontmatter says, and where the skill came from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields {
    /// `name`.
    pub name: String,
    /// `description`, trimmed.
    pub description: String,
    /// `when_to_use`.
    pub when_to_use: Option<String>,
    /// `license`.
    pub license: Option<String>,
    /// `compatibility`.
    pub compatibility: Option<String>,
    /// `version`, from the top or from `metadata`.
    pub version: Option<String>,
    /// `author`, from the top or from `metadata`.
    pub author: Option<String>,
    /// `tags`, from the top or from `metadata`.
    pub tags: Vec<String>,
    /// The entries of `allowed-tools`.
    pub allowed_tools: Vec<String>,
    /// The guardrails named in `governance`.
    pub guardrails: Vec<String>,
    /// The id and text of each `checklist` item.
    pub checklist: Vec<(String, String)>,
    /// `requires`, with what a manifest adds.
    pub requires: Requires,
    /// The scalar entries of `metadata`.
    pub metadata: Vec<(String, String)>,
    /// `disable-model-invocation`.
    pub hidden: bool,
    /// Whether there are `hooks`, which only Claude Code runs.
    pub has_hooks: bool,
    /// The frontmatter as a JSON object, less a `name` and `description` that equal the fields above.
    pub frontmatter: Option<String>,
    /// The instructions, where they are not a slice of the source because that has CRLF line ends.
    pub instructions: Option<String>,
    /// Where the skill came from. Its text has no say in this.
    pub provenance: Provenance,
    /// What it took over from the trusted skills that it replaced.
    pub inherited: Inherited,
}

stored_structs! {
    Fields {
        name, description, when_to_use, license, compatibility, version, author, tags, allowed_tools, guardrails,
        checklist, requires, metadata, hidden, has_hooks, frontmatter, instructions, provenance, inherited
    }
}

impl Fields {
    /// The description and `when_to_use`, which are all that a model chooses the skill by.
    pub fn summary(&self) -> Cow<'_, str> {
        match &self.when_to_use {
            Some(more) => format!("{} {more}", self.description).into(),
            None => Cow::Borrowed(&self.description),
        }
    }
}

/// The tool that an entry of `allowed-tools` names: `Bash` for `Bash(git add:*)`.
pub fn tool_name(entry: &str) -> &str {
    entry.split_once('(').map_or(entry, |(name, _)| name).trim()
}

/// Whether an entry of `allowed-tools` allows only some calls of its tool, as `Bash(git add:*)` does.
pub fn has_pattern(entry: &str) -> bool {
    entry.split_once('(').is_some_and(|(_, rest)| rest.trim_end_matches(')').trim() != "*")
}
