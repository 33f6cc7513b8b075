//! The skills that one call of the macro put into the program.

use std::sync::OnceLock;

use skills_format::pack::{Pack, PackedResource, PackedSkill};

use super::bindings::Binding;
use super::content::Content;
use super::shared::Shared::Static;
use super::skill::{Files, LazyFields};
use crate::{Resource, Skill};

const INVALID: &str = "the macro embeds only a valid pack of this version";

/// A type that stands for one call of the macro.
pub trait Tree {
    /// The main part of the pack, or only its tables.
    const PACK: &'static [u8];
    /// With only the tables, the content of each `SKILL.md`.
    const SOURCES: &'static [&'static [u8]] = &[];
    /// The other part of the pack. With only the tables, the content of each resource.
    const RESOURCES: &'static [&'static [u8]] = &[];
}

/// Data that a `static` points to is compiled again whenever anything in its module changes. Behind a generic
/// function of this crate it has a codegen unit of its own, which is reused until the data changes.
fn pack<T: Tree>() -> Pack<'static> {
    Pack::with_files(T::PACK, T::SOURCES, resources::of::<T>())
}

/// A module has a codegen unit of its own too, unless it is inside a function. So an edit to a `SKILL.md` spares the
/// resources, which are most of the bytes.
mod resources {
    pub(super) fn of<T: super::Tree>() -> &'static [&'static [u8]] {
        T::RESOURCES
    }
}

/// A pack, and the values that point into it, which are made on first use.
///
/// Making them while compiling would cost each rebuild some time for every file, and each start a relocation.
#[derive(Debug)]
pub struct Embedded {
    pack: fn() -> Pack<'static>,
    pub(crate) bindings: &'static [Binding],
    skills: OnceLock<Vec<Skill>>,
    resources: OnceLock<Vec<Resource>>,
}

impl Embedded {
    pub(crate) const fn of<T: Tree>(bindings: &'static [Binding]) -> Self {
        Self::new(pack::<T>, bindings)
    }

    /// For a pack that is not compiled in, as in the executable that `cargo skills bundle` writes.
    pub const fn new(pack: fn() -> Pack<'static>, bindings: &'static [Binding]) -> Self {
        Self { pack, bindings, skills: OnceLock::new(), resources: OnceLock::new() }
    }

    /// Sorted by name.
    pub(super) fn skills(&'static self) -> &'static [Skill] {
        let skill = |PackedSkill::<'static> { name, fields, governance, source, body, resources }| Skill {
            fields: LazyFields::Packed {
                name,
                bytes: fields,
                source: source.stored,
                decoded: OnceLock::new(),
            },
            source: source.into(),
            body,
            resources: Files::Embedded(self, resources),
            governance,
            bindings: Static(self.bindings),
            deferred: None,
        };
        self.skills.get_or_init(|| (self.pack)().skills(skill).expect(INVALID))
    }

    /// Those of all the skills in turn.
    pub(super) fn resources(&self) -> &[Resource] {
        let resource = |PackedResource { path, is_executable, content }| Resource {
            path: Static(path),
            bytes: Content::from(content),
            is_executable,
        };
        self.resources.get_or_init(|| (self.pack)().resources(resource).expect(INVALID))
    }
}
