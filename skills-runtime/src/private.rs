//! What generated code calls. None of it is public API, and it changes with the macros.

pub use skills_format::pack::Pack;
pub use skills_macros::skills;

pub use crate::model::bindings::Binding;
pub use crate::model::embedded::Embedded;
pub use crate::model::set::Contents;
use crate::model::shared::Shared::Static;
#[cfg(feature = "session")]
pub use crate::tool::generated::*;
use crate::{Skill, SkillSet, UnknownSkill};

/// A type that stands for one call of the macro.
pub trait Tree {
    /// Its skills.
    const PACK: Pack<'static>;
}

pub const fn embedded<T: Tree>(bindings: &'static [Binding]) -> Embedded {
    // Data that a `static` points to is compiled again whenever anything in its module changes. Behind a generic
    // function of this crate it has a codegen unit of its own, which is reused until the data changes.
    fn pack<T: Tree>() -> Pack<'static> {
        T::PACK
    }

    Embedded::new(pack::<T>, bindings)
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
