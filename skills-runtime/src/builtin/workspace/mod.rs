//! The `scripts` feature: the tools that work in a session's workspace, and what they share.

mod base_dir;
mod bash;
mod edit_file;
mod files;
mod prepare;
mod read_file;
mod run_skill_script;
mod shared_files;
mod write_file;

use self::files::FileTool;
pub(crate) use self::prepare::Reservation;
use super::{Definition, GovernedBy};
use crate::{Scripts, SkillGovernance};

/// It has no absolute path, which would differ between sessions and spoil prompt caches.
const PROMPT_NOTE: &str = "You have a private workspace. The user's files are in its folder `uploads`. Put files \
    for the user in its folder `outputs`.";

/// `run_skill_script`, followed by the file tools and `bash` if the builder's `workspace_tools` is on.
pub(super) fn definitions(scripts: &Scripts, workspace_tools: bool) -> Vec<Definition> {
    let mut tools = vec![run_skill_script::definition()];
    if workspace_tools {
        let general = [
            Definition::new(&FileTool::Read, read_file::spec()),
            Definition::new(&FileTool::Write, write_file::spec()),
            Definition::new(&FileTool::Edit, edit_file::spec()),
            bash::definition(),
        ];
        tools.extend(general.map(|tool| Definition {
            governed_by: GovernedBy::ListingSkills,
            needs_skill: None,
            is_stateful: true,
            ..tool
        }));
    }
    for tool in &mut tools {
        tool.prompt_note = PROMPT_NOTE;
        tool.default_limits = SkillGovernance::new().with_timeout(scripts.timeout);
        if let Some(limit) = scripts.max_timeout {
            tool.max_limits = SkillGovernance::new().with_timeout(limit);
        }
    }
    tools
}
