//! The fields of a skill's frontmatter.

use std::borrow::Cow;

use serde_json::{Map, Value};
use skills_format::record::{self, Field};

use crate::{Skill, SkillGovernance};

impl Skill {
    /// The name, which no other skill of its set has.
    pub fn name(&self) -> &str {
        self.values(Field::Name).next().unwrap_or_default()
    }

    /// What the skill does and when to use it, trimmed.
    pub fn description(&self) -> &str {
        let in_source = || str::from_utf8(self.source.get(self.description.clone())?).ok();
        let in_record = self.values(Field::Description).next().filter(|text| !text.is_empty());
        in_record.or_else(in_source).unwrap_or_default()
    }

    /// `when_to_use`: more on when the skill applies. The catalogue and search read it after the description.
    pub fn when_to_use(&self) -> Option<&str> {
        self.values(Field::WhenToUse).next()
    }

    /// The description and `when_to_use`, which are all that a model chooses the skill by.
    pub(crate) fn summary(&self) -> Cow<'_, str> {
        record::summary(self.description(), self.when_to_use())
    }

    /// `license`.
    pub fn license(&self) -> Option<&str> {
        self.values(Field::License).next()
    }

    /// `compatibility`: what the skill needs from its surroundings.
    pub fn compatibility(&self) -> Option<&str> {
        self.values(Field::Compatibility).next()
    }

    /// `version`, as typed, from the top level or from `metadata`.
    pub fn version(&self) -> Option<&str> {
        self.values(Field::Version).next()
    }

    /// `author`, from the top level or from `metadata`.
    pub fn author(&self) -> Option<&str> {
        self.values(Field::Author).next()
    }

    /// The value of `key` under `metadata`, as typed, if it is a scalar.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        record::pairs(&self.record, Field::Metadata).find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    /// The whole frontmatter as an object, unknown keys included, with values as YAML types them.
    pub fn frontmatter(&self) -> Value {
        let json = self.values(Field::Frontmatter).next();
        let mut map: Map<_, _> = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        map.entry("name").or_insert_with(|| self.name().into());
        map.entry("description").or_insert_with(|| self.description().into());
        map.into()
    }

    /// `tags`, from the top level or from `metadata`.
    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.values(Field::Tags)
    }

    /// The entries of `allowed-tools`, each with its pattern if it has one, as in `Bash(git:*)`.
    pub fn allowed_tools(&self) -> impl Iterator<Item = &str> + Clone {
        self.values(Field::AllowedTools)
    }

    /// The guardrails that `governance` names, then those kept from a skill that this one overlaid.
    pub fn guardrails(&self) -> impl Iterator<Item = &str> + Clone {
        self.values(Field::Guardrails)
    }

    /// The items of `checklist`.
    pub fn checklist(&self) -> impl Iterator<Item = ChecklistItem<'_>> + Clone {
        record::pairs(&self.record, Field::Checklist).map(|(id, text)| ChecklistItem { id, text })
    }

    /// The limits in `governance`.
    pub const fn governance(&self) -> SkillGovernance {
        self.governance
    }

    /// Whether `disable-model-invocation` hides the skill from the model. The program can still use it.
    pub fn is_hidden(&self) -> bool {
        self.values(Field::Hidden).next().is_some()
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
