//! What generated code and `cargo-skills` call. None of it is public API, and it changes with them.

use skills_format::needs::Synced;
pub use skills_macros::skills;

pub use crate::model::bindings::Binding;
pub use crate::model::embedded::{Embedded, Tree};
pub use crate::model::set::Contents;
use crate::model::shared::Shared::Static;
#[cfg(feature = "replay")]
pub use crate::replay::{Call, Evals, Recorder, Recording, Replayed, Uploads};
#[cfg(feature = "session")]
pub use crate::tool::generated::*;
#[cfg(feature = "scripts")]
pub use crate::workspace::packages::{Environments, Failure, Installed, Installer};
use crate::{Skill, SkillSet, UnknownSkill};

pub const fn embedded<T: Tree>(bindings: &'static [Binding]) -> Embedded {
    Embedded::of::<T>(bindings)
}

pub const fn contents(embedded: &'static Embedded) -> Contents {
    Contents::embedded(embedded)
}

pub const fn set(contents: &'static Contents) -> SkillSet {
    SkillSet { contents: Static(contents), name: None }
}

pub fn nth(set: &SkillSet, index: usize) -> &Skill {
    &set.as_slice()[index]
}

pub fn position(set: &SkillSet, name: &str) -> Result<usize, UnknownSkill> {
    set.position(name).ok_or_else(|| UnknownSkill::new(name, set.names()))
}

pub fn synced(skill: &Skill) -> Option<&Synced> {
    skill.fields().provenance.synced.as_ref()
}

/// `skill`, running in the environment of `other`.
pub fn with_packages_of(skill: Skill, other: &Skill) -> Skill {
    let mut fields = skill.fields().clone();
    fields.provenance.synced = synced(other).cloned();
    Skill { fields: fields.into(), ..skill }
}
