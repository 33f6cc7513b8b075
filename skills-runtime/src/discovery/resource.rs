//! The tool `load_skill_resource`.

use serde_json::json;
use skills_format::path::{self, SKILL_FILE};

use super::DiscoveryTool;
use super::arguments::{Arguments, name_parameter, object, offset_parameter, parameter};
use super::page::{page, page_of_file};
use crate::wording::{self, escaped_path, quoted};
use crate::{Resource, Skill, ToolSpec};

pub(crate) const TOOL: DiscoveryTool =
    DiscoveryTool { spec, answer: |visible, arguments| read(visible.named_in(arguments)?.1, arguments) };

fn spec() -> ToolSpec {
    let properties = json!({
        "name": name_parameter(),
        "path": parameter("string", "The path from the skill's folder, such as references/guide.md."),
        "offset": offset_parameter(),
    });
    ToolSpec::new(
        "load_skill_resource",
        "Read a file of a skill, or list one of its folders.",
        object(properties, &["name", "path"]),
    )
}

/// A page of the file, or of the listing of the folder, that the argument `path` names.
pub(crate) fn read(skill: &Skill, arguments: Arguments<'_>) -> Result<String, String> {
    let written = arguments.text("path")?;
    let offset = arguments.optional_count("offset")?.unwrap_or(0);
    if let Some(resource) = find(skill, written) {
        return page_of_file(resource.path(), resource.bytes(), offset);
    }
    let path = resolve(written)?;
    if path == SKILL_FILE {
        return page(skill.source(), offset);
    }
    let folder: Vec<String> = skill
        .resources()
        .filter(|resource| path::below(&path, resource.path()).is_some())
        .map(|resource| format!("{} ({} bytes)", escaped_path(resource.path()), resource.bytes().len()))
        .collect();
    if folder.is_empty() && !path.is_empty() {
        return Err(missing(skill, written));
    }
    page(&if folder.is_empty() { "This skill has no files.".to_owned() } else { folder.join("\n") }, offset)
}

/// The resource that a model means by `written`.
pub(crate) fn find<'a>(skill: &'a Skill, written: &str) -> Option<&'a Resource> {
    skill.resource(written).or_else(|| {
        let path = resolve(written).ok()?;
        let shown = escaped_path(&path);
        let is_shown_so = |file: &&Resource| path::look_the_same(&escaped_path(file.path()), &shown);
        skill.resource(&path).or_else(|| skill.resources().find(is_shown_so))
    })
}

/// The answer when [`find`] finds nothing.
pub(crate) fn missing(skill: &Skill, written: &str) -> String {
    let paths = skill.resources().map(Resource::path);
    resolve(written).map_or_else(|refusal| refusal, |path| wording::unknown("file", &path, paths))
}

fn resolve(written: &str) -> Result<String, String> {
    path::resolve("", written.trim())
        .filter(|_| !written.trim().starts_with(['/', '\\']) || written.trim().len() == 1)
        .ok_or_else(|| {
            format!("{} is outside the skill; give a path from the skill's folder", quoted(written))
        })
}
