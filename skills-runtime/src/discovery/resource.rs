//! The tool `load_skill_resource`.

use serde_json::json;
use skills_format::limits::TREE_DEPTH;
use skills_format::path::{self, SKILL_FILE};

use super::arguments::{Arguments, name_parameter, object, offset_parameter, parameter};
use super::load::with_what_did_not_run;
use super::page::{page, page_of_file};
use super::picture;
use crate::wording::{self, escaped_path, quoted};
use crate::{Resource, Skill, ToolAnnotations, ToolOutput, ToolSpec};

/// The path of the skill's own folder.
const ROOT: &str = ".";

pub(crate) fn spec() -> ToolSpec {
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
    .annotated(ToolAnnotations::READ_ONLY)
}

/// A page of the file or folder that the argument `path` means, or the picture if `shows_images` and it is one.
pub(crate) fn answer(
    skill: &Skill,
    arguments: Arguments<'_>,
    shows_images: bool,
) -> Result<ToolOutput, String> {
    let path = resolve(skill, arguments.text("path"))?;
    if shows_images
        && let Some(file) = skill.resource(&path)
        && let Some(output) = picture::of_file(&path, file.bytes())
    {
        return Ok(output);
    }
    read(skill, &path, arguments.count("offset")).map(ToolOutput::new)
}

/// The canonical path of the file or folder that a model means by `written`. Nothing need exist at that path.
pub(crate) fn resolve(skill: &Skill, written: &str) -> Result<String, String> {
    let exists = |path: &str| skill.resource(path).is_some() || files_below(skill, path).next().is_some();
    if !written.is_empty() && exists(written) {
        return Ok(written.to_owned());
    }
    let trimmed = written.trim();
    if let Some(shared) = shared_path(trimmed, exists) {
        return Ok(shared);
    }
    let is_absolute = trimmed.starts_with(['/', '\\']) && trimmed.len() > 1;
    let Some(path) = path::resolve("", trimmed).filter(|_| !is_absolute) else {
        return Err(format!("{} is outside the skill; give a path from the skill's folder", quoted(written)));
    };
    if path.is_empty() || exists(&path) {
        return Ok(if path.is_empty() { ROOT.to_owned() } else { path });
    }
    // A model repeats a path as it was listed, and may compose its accents in another way.
    let shown = escaped_path(&path);
    match skill.resources().find(|file| path::look_the_same(&escaped_path(file.path()), &shown)) {
        Some(file) => Ok(file.path().to_owned()),
        // A result must resolve to itself, and this one would be trimmed to another path.
        None if path.trim() != path => Err(missing(skill, &path)),
        None => Ok(path),
    }
}

/// Where a fetched skill has what `written` means outside its folder.
fn shared_path(written: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    // A link in one of the skill's subfolders climbs out of those too, and a model repeats it as it is.
    let spellings = std::iter::successors(Some(written), |path| path.strip_prefix("../"));
    spellings.take(TREE_DEPTH).map_while(path::shared).find(|path| exists(path))
}

/// A page of the file, or of the listing of the folder, at a `path` from [`resolve`].
fn read(skill: &Skill, path: &str, offset: usize) -> Result<String, String> {
    if let Some(resource) = skill.resource(path) {
        return page_of_file(path, resource.bytes(), offset);
    }
    if path == SKILL_FILE {
        return page(skill.source(), offset).map(|page| with_what_did_not_run(skill, &page));
    }
    let line = |file: &Resource| format!("{} ({} bytes)", escaped_path(file.path()), file.bytes.size());
    let lines: Vec<String> = files_below(skill, if path == ROOT { "" } else { path }).map(line).collect();
    match (lines.is_empty(), path) {
        (false, _) => page(&lines.join("\n"), offset),
        (true, ROOT) => page("This skill has no files.", offset),
        (true, _) => Err(missing(skill, path)),
    }
}

/// The answer when the skill has no file at `path`.
pub(crate) fn missing(skill: &Skill, path: &str) -> String {
    wording::unknown("file", path, skill.resources().map(Resource::path))
}

fn files_below<'a>(skill: &'a Skill, folder: &'a str) -> impl Iterator<Item = &'a Resource> {
    skill.resources().filter(move |file| path::below(folder, file.path()).is_some())
}
