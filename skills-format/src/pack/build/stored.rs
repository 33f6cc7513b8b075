//! Stores an [`Inspection`], for the macro to judge without reading the tree.

use crate::fields::Fields;
use crate::governance::SkillGovernance;
use crate::pack::{Reader, Stored, Writer, stored_structs};
use crate::{
    CheckedResource, CheckedSkill, Finding, InspectedFolder, InspectedManifest, InspectedSource, Inspection,
    Level, Mention, Mentions, Part, Phrase, Place, Position, Rule,
};

stored_structs! {
    Inspection { findings, folders, skipped, left_out, is_too_large, manifest }
    InspectedManifest { file, text, sources }
    InspectedSource { name, folder, is_untrusted, is_locked, overrides, levels, tools, findings, inspection }
    InspectedFolder { path, name, skill, findings }
    Finding { rule, name, folder_name, message, help, place, related; fix }
    Phrase { 0 }
    Place { path, position }
    Position { line, column, excerpt, mark }
    Mentions { tools, guardrails, needs }
    Mention { name, span }
}

/// Only what is needed to ask git, to [judge](Inspection::judge) and to write the macro's enum is kept. The pack has the rest.
impl Stored for CheckedSkill {
    fn write(&self, to: &mut Writer) {
        let frontmatter = &self.source[..self.body.start];
        for text in [&self.fields.name, &self.fields.description, &self.folder, &self.file, frontmatter] {
            to.bytes(text);
        }
        self.name_span.write(to);
        self.mentions.write(to);
        to.list(&self.resources, |to, resource| to.bytes(&resource.path));
        self.fields.requires.write(to);
        self.fields.provenance.network.write(to);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let mut skill = Self {
            fields: Fields {
                name: Stored::read(from)?,
                description: Stored::read(from)?,
                ..Fields::default()
            },
            folder: Stored::read(from)?,
            file: Stored::read(from)?,
            source: Stored::read(from)?,
            name_span: Stored::read(from)?,
            mentions: Stored::read(from)?,
            body: 0..0,
            evals: Vec::new(),
            governance: SkillGovernance::new(),
            resources: from.list(|from| {
                Some(CheckedResource { path: Stored::read(from)?, size: 0, is_executable: false })
            })?,
        };
        skill.fields.requires = Stored::read(from)?;
        skill.fields.provenance.network = Stored::read(from)?;
        Some(skill)
    }
}

impl Stored for Part {
    fn write(&self, to: &mut Writer) {
        let (kind, text) = match self {
            Self::Text(text) => (0, text.as_str()),
            Self::Path(path) => (1, path.as_str()),
            Self::Option(name) => (2, name.as_str()),
            Self::RootBase => (3, ""),
        };
        to.number(kind);
        to.bytes(text);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        match (from.number()?, String::read(from)?) {
            (0, text) => Some(Self::Text(text)),
            (1, path) => Some(Self::Path(path)),
            (2, name) => Some(Self::Option(name)),
            (3, _) => Some(Self::RootBase),
            _ => None,
        }
    }
}

impl Stored for Rule {
    fn write(&self, to: &mut Writer) {
        // `Rule::ALL` is in the order of the variants.
        to.number(*self as usize);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Self::ALL.get(from.number()?).copied()
    }
}

impl Stored for Level {
    fn write(&self, to: &mut Writer) {
        to.number(*self as usize);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        [Self::Allow, Self::Warn, Self::Deny, Self::Forbid].get(from.number()?).copied()
    }
}
