//! The tool `load_skill`.

use serde_json::json;

use super::arguments::{name_parameter, object};
use super::paragraphs;
use crate::wording::escaped_path;
use crate::{Skill, ToolAnnotations, ToolSpec};

/// The most paths that the answer lists.
const LISTED_RESOURCES: usize = 100;

pub(crate) fn spec() -> ToolSpec {
    ToolSpec::new(
        "load_skill",
        "Load a skill's instructions and the list of its files. Do this before a task that it covers.",
        object(json!({"name": name_parameter()}), &["name"]),
    )
    .annotated(ToolAnnotations::READ_ONLY)
}

/// A skill's instructions, and the paths of its resources.
pub(crate) fn instructions(skill: &Skill) -> String {
    let instructions = match skill.instructions() {
        "" => &format!("This skill has no instructions beyond its description: {}", skill.description()),
        instructions => instructions,
    };
    let mut lines: Vec<String> =
        skill.resources().take(LISTED_RESOURCES).map(|file| escaped_path(file.path())).collect();
    if lines.is_empty() {
        return instructions.to_owned();
    }
    let rest = skill.resources().len() - lines.len();
    if rest > 0 {
        lines.push(format!(
            "[{rest} more not shown. Call `load_skill_resource` on `.` or a folder to list them.]"
        ));
    }
    paragraphs([instructions, &format!("<skill_resources>\n{}\n</skill_resources>", lines.join("\n"))])
}
