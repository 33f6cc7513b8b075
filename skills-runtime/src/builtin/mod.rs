//! The tools that this crate brings, one to a file, each with the builder's method that turns it on.

mod list_skills;
mod load_skill;
mod load_skill_resource;
#[cfg(feature = "search")]
mod search_skills;
mod unload_skill;
mod update_check_list;
#[cfg(feature = "scripts")]
mod workspace;

use serde_json::Value;

use crate::discovery::DiscoveryTool;
use crate::discovery::arguments::Arguments;
use crate::runtime::Settings;
use crate::runtime::builtin::{BuiltinTool, Definition, SessionAccess};
use crate::{Skill, SkillRuntime, SkillRuntimeBuilder, SkillSet};

/// In the order in which a model is told of them.
const GROUPS: &[&[&dyn BuiltinTool]] = &[
    &[&list_skills::ListSkills, &load_skill::LoadSkill, &load_skill_resource::LoadSkillResource],
    #[cfg(feature = "search")]
    &[&search_skills::SearchSkills],
    &[&unload_skill::UnloadSkill, &update_check_list::UpdateCheckList],
    #[cfg(feature = "scripts")]
    workspace::TOOLS,
];

impl SkillRuntime {
    /// Starts a runtime for `skills`.
    pub fn builder(skills: &SkillSet) -> SkillRuntimeBuilder {
        SkillRuntimeBuilder::new(skills, GROUPS.concat())
    }
}

/// The definition of a discovery tool, if discovery is on.
fn discovery_tool(tool: &DiscoveryTool, settings: &Settings) -> Option<Definition> {
    settings.has_discovery().then(|| Definition::new((tool.spec)()))
}

/// Finds the skill that the argument `name` means, and sets the argument to its exact name.
fn normalize_name<'a>(session: &'a dyn SessionAccess, arguments: &mut Value) -> Result<&'a Skill, String> {
    let skill = session.named_in(Arguments(arguments))?;
    arguments["name"] = skill.name().into();
    Ok(skill)
}
