//! Skills that are made in code.

use std::collections::BTreeMap;

use skills_format::fields::Fields;

use super::writer;
use crate::model::bindings::Binding;
use crate::model::content::Content;
use crate::model::shared::Shared;
use crate::{Resource, Skill, SkillError, SkillGovernance};

/// Makes a [`Skill`] in code. As in a `SKILL.md`, text is trimmed and an empty field is absent.
///
/// ```
/// # use skills_runtime::Skill;
/// let skill = Skill::builder("research", "Find and cite sources on the web.")
///     .instructions("Cite in the style of [the guide](references/style.md).")
///     .resource("references/style.md", "Author, year, link.")
///     .tag("web")
///     .build()?;
/// assert_eq!(skill.resources().len(), 1);
/// # Ok::<(), skills_runtime::SkillError>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct SkillBuilder {
    pub(crate) fields: Fields,
    pub(crate) bindings: Vec<Binding>,
    instructions: String,
    pub(super) governance: SkillGovernance,
    pub(super) resources: BTreeMap<String, Resource>,
}

impl SkillBuilder {
    pub(super) fn new(name: String, description: String) -> Self {
        Self {
            fields: Fields {
                name,
                description: trimmed(description).unwrap_or_default(),
                ..Fields::default()
            },
            bindings: Vec::new(),
            instructions: String::new(),
            governance: SkillGovernance::new(),
            resources: BTreeMap::new(),
        }
    }

    /// Sets the Markdown that the model is to follow.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.instructions = instructions.into().trim().replace("\r\n", "\n");
        self
    }

    /// Sets [`Skill::when_to_use`].
    pub fn when_to_use(mut self, when_to_use: impl Into<String>) -> Self {
        self.fields.when_to_use = trimmed(when_to_use);
        self
    }

    /// Sets [`Skill::license`].
    pub fn license(mut self, license: impl Into<String>) -> Self {
        self.fields.license = trimmed(license);
        self
    }

    /// Sets [`Skill::compatibility`].
    pub fn compatibility(mut self, compatibility: impl Into<String>) -> Self {
        self.fields.compatibility = trimmed(compatibility);
        self
    }

    /// Sets [`Skill::version`].
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.fields.version = trimmed(version);
        self
    }

    /// Sets [`Skill::author`].
    pub fn author(mut self, author: impl Into<String>) -> Self {
        self.fields.author = trimmed(author);
        self
    }

    /// Adds a tag.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.fields.tags.extend(trimmed(tag));
        self
    }

    /// Sets an entry of `metadata`. As in a `SKILL.md`, `version` and `author` count there too.
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        let key = key.into();
        self.fields.metadata.retain(|(taken, _)| *taken != key);
        self.fields.metadata.extend(trimmed(value).map(|value| (key, value)));
        self
    }

    /// Adds an entry to `allowed-tools`, for a tool that is supplied elsewhere.
    pub fn allowed_tool(mut self, tool: impl Into<String>) -> Self {
        self.fields.allowed_tools.extend(trimmed(tool));
        self
    }

    /// Adds a name to `governance.guardrails`, for a guardrail that is supplied elsewhere.
    ///
    /// The name is written into the skill's `SKILL.md`, so it still applies once the skill is saved and read back.
    pub fn guardrail_name(mut self, name: impl Into<String>) -> Self {
        self.fields.guardrails.extend(trimmed(name));
        self
    }

    /// Adds an item to the checklist.
    pub fn checklist_item(mut self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.fields.checklist.push((trimmed(id).unwrap_or_default(), trimmed(text).unwrap_or_default()));
        self
    }

    /// Sets the limits on the skill's tools.
    pub fn governance(mut self, governance: SkillGovernance) -> Self {
        self.governance = governance;
        self
    }

    /// Sets [`Skill::is_hidden`].
    pub fn hidden(mut self, is_hidden: bool) -> Self {
        self.fields.hidden = is_hidden;
        self
    }

    /// Sets the file at a `/`-separated path. It is executable if it starts with `#!`.
    pub fn resource(self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.resources([Resource::new(path, bytes)])
    }

    /// Sets the file at the path of each [`Resource`], such as those of another skill. An executable one stays so.
    pub fn resources(mut self, resources: impl IntoIterator<Item = Resource>) -> Self {
        self.resources.extend(resources.into_iter().map(|resource| (resource.path().to_owned(), resource)));
        self
    }

    /// Makes the skill.
    ///
    /// # Errors
    /// If the name, a length, a limit, a checklist item, a metadata key or a resource's path is not valid.
    pub fn build(mut self) -> Result<Skill, SkillError> {
        if let Some(reason) = self.flaw() {
            return Err(SkillError::Invalid { name: self.fields.name, reason });
        }
        let Fields { version, author, metadata, .. } = &mut self.fields;
        for (field, key) in [(version, "version"), (author, "author")] {
            let nested = || metadata.iter().find(|(taken, _)| taken == key).map(|(_, value)| value.clone());
            *field = field.take().or_else(nested);
        }
        let (mut source, json) = writer::frontmatter(&self.fields, self.governance);
        self.fields.frontmatter = Some(json);
        let body = source.len()..source.len() + self.instructions.len();
        source.extend([&self.instructions, "\n"]);
        Ok(Skill {
            fields: self.fields.into(),
            source: Content::new(source.into_bytes()),
            body,
            resources: self.resources.into_values().collect(),
            governance: self.governance,
            bindings: Shared::new(self.bindings),
            deferred: None,
        })
    }
}

fn trimmed(text: impl Into<String>) -> Option<String> {
    Some(text.into().trim().to_owned()).filter(|text| !text.is_empty())
}
