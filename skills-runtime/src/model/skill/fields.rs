//! The fields of a skill's frontmatter.

use serde_json::{Map, Value};

use crate::{Requires, Skill, SkillGovernance};

impl Skill {
    /// The name, which no other skill of its set has.
    pub fn name(&self) -> &str {
        self.fields.name()
    }

    /// What the skill does and when to use it, trimmed.
    pub fn description(&self) -> &str {
        &self.fields().description
    }

    /// `when_to_use`: more on when the skill applies. The catalogue and search read it after the description.
    pub fn when_to_use(&self) -> Option<&str> {
        self.fields().when_to_use.as_deref()
    }

    /// `license`.
    pub fn license(&self) -> Option<&str> {
        self.fields().license.as_deref()
    }

    /// `compatibility`: what the skill needs from its surroundings.
    pub fn compatibility(&self) -> Option<&str> {
        self.fields().compatibility.as_deref()
    }

    /// `version`, as typed, from the top level or from `metadata`.
    pub fn version(&self) -> Option<&str> {
        self.fields().version.as_deref()
    }

    /// `author`, from the top level or from `metadata`.
    pub fn author(&self) -> Option<&str> {
        self.fields().author.as_deref()
    }

    /// The value of `key` under `metadata`, as typed, if it is a scalar.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.fields().metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The whole frontmatter as an object, unknown keys included, with values as YAML types them.
    pub fn frontmatter(&self) -> Value {
        let json = self.fields().frontmatter.as_deref();
        let mut map: Map<_, _> = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        map.entry("name").or_insert_with(|| self.name().into());
        map.entry("description").or_insert_with(|| self.description().into());
        map.into()
    }

    /// `tags`, from the top level or from `metadata`.
    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields().tags.iter().map(String::as_str)
    }

    /// The entries of `allowed-tools`, each with its pattern if it has one, as in `Bash(git:*)`.
    pub fn allowed_tools(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields().allowed_tools.iter().map(String::as_str)
    }

    /// The guardrails that `governance` names, then those kept from a skill that this one overlaid.
    pub fn guardrails(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields().all_guardrails()
    }

    /// The items of `checklist`.
    pub fn checklist(&self) -> impl Iterator<Item = ChecklistItem<'_>> + Clone {
        self.fields().checklist.iter().map(|(id, text)| ChecklistItem { id, text })
    }

    /// What the skill needs, by its own account and that of its table in a manifest.
    pub fn requires(&self) -> &Requires {
        &self.fields().requires
    }

    /// The limits in `governance`.
    pub const fn governance(&self) -> SkillGovernance {
        self.governance
    }

    /// Whether `disable-model-invocation` hides the skill from the model. The program can still use it.
    pub fn is_hidden(&self) -> bool {
        self.fields().hidden
    }
}

/// A step that a skill asks the model to confirm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChecklistItem<'a> {
    id: &'a str,
    text: &'a str,
}

impl<'a> ChecklistItem<'a> {
    /// What the model ticks the item by: its `id`, or else its text.
    pub fn id(&self) -> &'a str {
        self.id
    }

    /// What to do: its `item`, or else its id.
    pub fn text(&self) -> &'a str {
        self.text
    }
}
