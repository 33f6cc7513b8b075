//! The `scripts` feature: the tools that work in a session's workspace, and what they share.

mod base_dir;
mod bash;
mod edit_file;
mod files;
mod place;
mod prepare;
mod read_file;
mod run_skill_script;
mod shared_files;
mod write_file;

use self::files::FileTool;
use super::{Definition, GovernedBy};
use crate::{Scripts, SkillGovernance};

/// `run_skill_script`, followed by the file tools and `bash` if the builder's `workspace_tools` is on.
pub(super) fn definitions(scripts: &Scripts, workspace_tools: bool) -> Vec<Definition> {
    let place = if scripts.project.is_some() { &place::PROJECT } else { &place::WORKSPACE };
    let mut tools = vec![run_skill_script::definition(place)];
    if workspace_tools {
        let general = [
            Definition::new(&FileTool::Read, read_file::spec(place)),
            Definition::new(&FileTool::Write, write_file::spec(place)),
            Definition::new(&FileTool::Edit, edit_file::spec(place)),
            bash::definition(place),
        ];
        tools.extend(general.map(|tool| Definition {
            governed_by: GovernedBy::ListingSkills,
            needs_skill: None,
            is_stateful: true,
            ..tool
        }));
    }
    for tool in &mut tools {
        tool.prompt_note = place.prompt_note;
        tool.default_limits = SkillGovernance::new().with_timeout(scripts.timeout);
        if let Some(limit) = scripts.max_timeout {
            tool.max_limits = SkillGovernance::new().with_timeout(limit);
        }
    }
    tools
}
