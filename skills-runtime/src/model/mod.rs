//! The data that everything else works on, the same whether it is embedded, built in code or loaded.

mod annotations;
pub(crate) mod bindings;
pub(crate) mod content;
pub(crate) mod embedded;
mod error;
mod image;
mod resource;
pub(crate) mod set;
pub(crate) mod shared;
pub(crate) mod skill;
pub(crate) mod strict_schema;
mod tool_output;
mod tool_spec;

#[doc(inline)]
pub use skills_format::governance::SkillGovernance;
#[doc(inline)]
pub use skills_format::needs::Requires;

pub use self::annotations::ToolAnnotations;
pub use self::error::{SkillError, UnknownSkill};
pub use self::image::{Image, ImageError};
pub use self::resource::Resource;
pub use self::set::SkillSet;
pub use self::skill::{ChecklistItem, Origin, Skill, SkillBuilder};
pub use self::tool_output::ToolOutput;
pub use self::tool_spec::ToolSpec;
