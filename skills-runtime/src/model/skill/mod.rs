//! One skill, whether embedded, built in code or loaded.

mod builder;
mod fields;
mod files;
mod lazy_fields;
mod trust;
mod validate;
mod writer;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use skills_format::fields::Fields;

pub use self::builder::SkillBuilder;
pub use self::fields::ChecklistItem;
pub(crate) use self::files::Files;
pub(crate) use self::lazy_fields::LazyFields;
pub use self::trust::Origin;
use crate::model::bindings::Bindings;
use crate::model::content::Content;
#[cfg(all(feature = "load", feature = "session"))]
use crate::runtime::Deferred;
use crate::{Resource, SkillGovernance};

/// Only a runtime with a source puts off reading a skill, so without these features every skill is whole.
#[cfg(not(all(feature = "load", feature = "session")))]
type Deferred = std::convert::Infallible;

/// A `SKILL.md` and the files beside it. Cheap to clone.
///
/// Two skills are equal if they have the same name, description, files, trust and origin, and name the same
/// guardrails and needs.
///
/// ```
/// # use skills_runtime::{SkillSet, skills};
/// static SKILLS: SkillSet = skills!("skills");
///
/// let weather = SKILLS.find("weather").unwrap();
/// assert!(weather.instructions().contains("forecast"));
/// assert!(weather.resources().any(|file| file.path() == "references/cities.txt"));
/// ```
#[derive(Clone)]
pub struct Skill {
    pub(crate) fields: LazyFields,
    /// Bytes, so that an embedded file is checked for UTF-8 only when it is read.
    pub(crate) source: Content,
    /// The bytes of `source` that are the instructions, unless the fields have those.
    pub(crate) body: Range<usize>,
    pub(crate) resources: Files,
    pub(crate) governance: SkillGovernance,
    pub(crate) bindings: Bindings,
    /// Set if a source has only listed the skill: what a runtime needs to read the rest. It is part of the skill,
    /// so that a set derived from a runtime's can still be read.
    #[allow(dead_code, reason = "only optional features read it")]
    pub(crate) deferred: Option<Arc<Deferred>>,
}

impl Skill {
    /// Starts a skill that is made in code.
    pub fn builder(name: impl Into<String>, description: impl Into<String>) -> SkillBuilder {
        SkillBuilder::new(name.into(), description.into())
    }

    /// The Markdown after the frontmatter, trimmed and with LF line ends.
    pub fn instructions(&self) -> &str {
        let in_source = || self.source().get(self.body.clone());
        self.fields().instructions.as_deref().or_else(in_source).unwrap_or_default()
    }

    /// The `SKILL.md`, exactly as saved. A skill made in code has one written for it.
    pub fn source(&self) -> &str {
        str::from_utf8(&self.source).unwrap_or_default()
    }

    /// The files other than `SKILL.md`, sorted by path.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = &Resource> + DoubleEndedIterator + Clone {
        self.resources.iter()
    }

    /// The file with exactly this path from the skill's folder, as in `references/cities.txt`.
    pub fn resource(&self, path: &str) -> Option<&Resource> {
        let index = self.resources.binary_search_by(|resource| resource.path().cmp(path)).ok()?;
        self.resources.get(index)
    }

    pub(crate) fn fields(&self) -> &Fields {
        self.fields.get()
    }
}

impl PartialEq for Skill {
    fn eq(&self, other: &Self) -> bool {
        // A skill that a source has only listed may have a name and a description but no `SKILL.md`.
        (self.name(), self.description()) == (other.name(), other.description())
            && self.source == other.source
            && self.resources == other.resources
            && self.guardrails().eq(other.guardrails())
            && self.requires() == other.requires()
            && self.fields().provenance == other.fields().provenance
    }
}

impl Eq for Skill {}

impl fmt::Debug for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skill")
            .field("name", &self.name())
            .field("description", &self.description())
            .field("is_trusted", &self.is_trusted())
            .field("governance", &self.governance)
            .field("resources", &&*self.resources)
            .finish_non_exhaustive()
    }
}
