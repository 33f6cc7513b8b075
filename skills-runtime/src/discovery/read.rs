//! The answers that read one skill.

use skills_format::path::{self, SKILL_FILE};

use super::paragraphs;
use crate::arguments::Arguments;
use crate::wording::{self, escaped_path, quoted};
use crate::{Resource, Skill};

/// Paths in the answer of `load_skill`.
const LISTED_RESOURCES: usize = 100;

/// Bytes in a page of a file or a listing.
const PAGE_BYTES: usize = 16 << 10;

/// The answer of `load_skill`.
pub(crate) fn skill(skill: &Skill) -> String {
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

/// The answer of `load_skill_resource`.
pub(crate) fn resource(skill: &Skill, arguments: Arguments<'_>) -> Result<String, String> {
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

/// A page of a text file, or the type and size of any other.
pub(crate) fn page_of_file(path: &str, bytes: &[u8], offset: usize) -> Result<String, String> {
    match str::from_utf8(bytes) {
        Ok("") => Ok(format!("[{} is empty.]", quoted(path))),
        Ok(text) if !text.contains('\0') => page(text, offset),
        _ => {
            let kind = path::file_name(path).rsplit_once('.').map_or("unknown", |(_, extension)| extension);
            let (path, kind, size) = (quoted(path), quoted(kind), bytes.len());
            Ok(format!("[{path} is a binary file, not UTF-8 text. Type: {kind}. Size: {size} bytes.]"))
        }
    }
}

fn page(text: &str, offset: usize) -> Result<String, String> {
    if offset >= text.len() {
        return Err(format!("the offset {offset} is past the end; there are {} bytes", text.len()));
    }
    let start = text.floor_char_boundary(offset);
    let end = text.floor_char_boundary(start + PAGE_BYTES);
    let (page, size) = (&text[start..end], text.len());
    if end == size {
        return Ok(page.to_owned());
    }
    Ok(format!("{page}\n[Bytes {start} to {end} of {size}. Call again with offset {end} for more.]"))
}
