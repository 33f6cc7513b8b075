//! The tools that this crate brings, and which settings turn each of them on.

mod definition;
mod discovery;
mod unload_skill;
mod update_check_list;
#[cfg(feature = "scripts")]
mod workspace;

use serde_json::Value;

pub(crate) use self::definition::{BuiltinCall, BuiltinTool, Definition, GovernedBy, Kept};
use crate::discovery::arguments::Arguments;
use crate::runtime::Settings;
use crate::session::SessionRun;
use crate::{Skill, SkillSet};

/// The tools that are on for `skills`, in the order in which a model is told of them.
pub(crate) fn definitions(settings: &Settings, skills: &SkillSet, has_discovery: bool) -> Vec<Definition> {
    let has_checklist = || skills.iter().any(|skill| skill.checklist().next().is_some());
    let mut tools = if has_discovery { discovery::definitions() } else { Vec::new() };
    tools.extend(settings.unloading.then(unload_skill::definition));
    tools.extend(settings.checklist.unwrap_or_else(has_checklist).then(update_check_list::definition));
    #[cfg(feature = "scripts")]
    if let Some(scripts) = &settings.scripts {
        tools.extend(workspace::definitions(scripts, settings.workspace_tools));
    }
    tools
}

/// Finds the skill that the argument `name` means, and sets the argument to its exact name.
fn normalize_name<'a>(session: SessionRun<'a>, arguments: &mut Value) -> Result<&'a Skill, String> {
    let skill = session.named_in(Arguments(arguments))?;
    arguments["name"] = skill.name().into();
    Ok(skill)
}
