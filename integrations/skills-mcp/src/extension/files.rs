//! A skill's files, as MCP resources.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{DIRECTORY_MIME_TYPE, Resource, ResourceContents, SKILL_MD};
use skills_runtime::Skill;

use super::uri;

/// The path and content of each file, `SKILL.md` first.
pub(super) fn all(skill: &Skill) -> impl Iterator<Item = (&str, &[u8])> {
    let resources = skill.resources().map(|resource| (resource.path(), resource.bytes()));
    std::iter::once((SKILL_MD, skill.source().as_bytes())).chain(resources)
}

/// The exact bytes, since the client checks them against their digest.
pub(super) fn read(skill: &Skill, path: &str, uri: &str) -> Option<ResourceContents> {
    let bytes = if path == SKILL_MD { skill.source().as_bytes() } else { skill.resource(path)?.bytes() };
    let contents = match str::from_utf8(bytes) {
        Ok(text) => ResourceContents::text(text, uri),
        Err(_) => ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri),
    };
    Some(contents.with_mime_type(mime_type(skill, path)))
}

pub(super) fn describe(skill: &Skill, path: &str) -> Resource {
    let uri = uri::of(skill.name(), path);
    let resource = match skill.resource(path) {
        Some(file) => Resource::new(uri, last_name(path)).with_size(file.bytes().len() as u64),
        None => Resource::new(uri, skill.name()).with_description(skill.description()),
    };
    resource.with_mime_type(mime_type(skill, path))
}

/// What lies directly in `folder`, sorted by URI.
pub(super) fn children(skill: &Skill, folder: &str) -> Vec<Resource> {
    let folder = folder.trim_end_matches('/');
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let child = |path: &str| match path.strip_prefix(&prefix)?.split_once('/') {
        None => Some(describe(skill, path)),
        Some((name, _)) => {
            let uri = uri::of(skill.name(), &format!("{prefix}{name}"));
            Some(Resource::new(uri, name).with_mime_type(DIRECTORY_MIME_TYPE))
        }
    };
    let children = all(skill).filter_map(|(path, _)| child(path));
    children.map(|child| (child.uri.clone(), child)).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn last_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn mime_type(skill: &Skill, path: &str) -> &'static str {
    mime_guess::from_path(path).first_raw().unwrap_or_else(|| {
        let is_text = skill.resource(path).is_some_and(|file| file.text().is_some());
        if is_text { "text/plain" } else { "application/octet-stream" }
    })
}
