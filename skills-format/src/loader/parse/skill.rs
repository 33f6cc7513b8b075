//! A skill once all of it has been read.

use std::ops::Range;

use super::Mentions;
use crate::fields::Fields;
use crate::governance::SkillGovernance;
use crate::loader::scan::Note;
use crate::loader::tree::Tree;
use crate::path;

/// A skill as the loader read it. Resources are paths and sizes; each front end fetches the bytes its own way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedSkill {
    /// The skill's folder, as a path from the root.
    pub folder: String,
    /// Its `SKILL.md`, as a path from the root.
    pub file: String,
    /// That file's text, exactly as saved.
    pub source: String,
    /// The bytes of `source` that are the instructions.
    pub body: Range<usize>,
    /// The text fields.
    pub fields: Fields,
    /// The typed limits.
    pub governance: SkillGovernance,
    /// The other files, sorted by path.
    pub resources: Vec<CheckedResource>,
    /// The sorted paths, from its folder, of the files in `evals`. They are copied and locked, but are no resources.
    pub evals: Vec<String>,
    /// The bytes of `source` that are the name. A skill without one is never in a report.
    pub(crate) name_span: Option<Range<usize>>,
    /// Where `source` names tools and guardrails.
    pub(crate) mentions: Mentions,
}

impl CheckedSkill {
    /// All the bytes of one of its resources, from the tree that was checked.
    pub(crate) fn content(&self, tree: &dyn Tree, resource: &CheckedResource) -> Result<Vec<u8>, Note> {
        let start =
            tree.read(&path::join(&self.folder, &resource.path), resource.size).map_err(Note::Refused)?;
        if start.size == resource.size { Ok(start.bytes) } else { Err(Note::Changed) }
    }

    /// The bytes in all its files.
    pub(crate) fn size(&self) -> u64 {
        self.source.len() as u64 + self.resources.iter().map(|resource| resource.size).sum::<u64>()
    }
}

/// A file of a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedResource {
    /// The path from the skill's folder.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// Whether it has the mode bit or starts with `#!`.
    pub is_executable: bool,
}
