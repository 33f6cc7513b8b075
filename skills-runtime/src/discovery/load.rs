//! The tool `load_skill`.

use serde_json::json;
use skills_format::unsupported;

use super::arguments::{name_parameter, object, offset_parameter};
use super::paragraphs;
use crate::wording::escaped_path;
use crate::{Skill, ToolAnnotations, ToolSpec};

/// The most paths that the answer lists.
const LISTED_RESOURCES: usize = 100;

const HOOKS_NOTE: &str = "[This skill's hooks did not run, and will not. Whatever it says that they check, block or \
                          do is not in effect.]";
const COMMANDS_NOTE: &str = "[The commands that this skill marks with `!` did not run. Where it expects their output, \
                             you see only the command.]";

pub(crate) fn spec() -> ToolSpec {
    ToolSpec::new(
        "load_skill",
        "Load a skill's instructions and the list of its files. Do this before a task that it covers.",
        object(json!({"name": name_parameter(), "offset": offset_parameter()}), &["name"]),
    )
    .annotated(ToolAnnotations::READ_ONLY)
}

/// A skill's instructions, and the paths of its resources.
pub(crate) fn instructions(skill: &Skill) -> String {
    let instructions = match skill.instructions() {
        "" => &format!("This skill has no instructions beyond its description: {}", skill.description()),
        instructions => instructions,
    };
    let instructions = with_what_did_not_run(skill, instructions);
    let mut lines: Vec<String> =
        skill.resources().take(LISTED_RESOURCES).map(|file| escaped_path(file.path())).collect();
    if lines.is_empty() {
        return instructions;
    }
    let rest = skill.resources().len() - lines.len();
    if rest > 0 {
        lines.push(format!(
            "[{rest} more not shown. Call `load_skill_resource` on `.` or a folder to list them.]"
        ));
    }
    paragraphs([
        instructions.as_str(),
        &format!("<skill_resources>\n{}\n</skill_resources>", lines.join("\n")),
    ])
}

/// `text` from `skill`, and then a note on each thing that the skill counts on and that only Claude Code runs.
///
/// Without it, the model would believe a skill that says that a guard is on.
pub(crate) fn with_what_did_not_run(skill: &Skill, text: &str) -> String {
    let has_commands = !unsupported::commands(skill.instructions()).is_empty();
    let notes = [skill.fields().has_hooks.then_some(HOOKS_NOTE), has_commands.then_some(COMMANDS_NOTE)];
    paragraphs([text].into_iter().chain(notes.into_iter().flatten()))
}
