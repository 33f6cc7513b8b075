//! A skill's files, as MCP resources.

use std::collections::BTreeMap;

use rmcp::model::{DIRECTORY_MIME_TYPE, Resource, SKILL_MD};
use skills_runtime::{Resource as File, Skill};

use super::uri;
use crate::contents::{last_name, media_type};

/// The path and content of each file, `SKILL.md` first.
pub(super) fn all(skill: &Skill) -> impl Iterator<Item = (&str, &[u8])> {
    let resources = skill.resources().map(|resource| (resource.path(), resource.bytes()));
    std::iter::once((SKILL_MD, skill.source().as_bytes())).chain(resources)
}

/// With its exact bytes, since the client checks them against their digest.
pub(super) fn find(skill: &Skill, path: &str) -> Option<File> {
    if path == SKILL_MD { Some(File::new(path, skill.source())) } else { skill.resource(path).cloned() }
}

pub(super) fn describe(skill: &Skill, path: &str) -> Resource {
    let uri = uri::of(skill.name(), path);
    match skill.resource(path) {
        Some(file) => Resource::new(uri, last_name(path))
            .with_size(file.bytes().len() as u64)
            .with_mime_type(media_type(file)),
        None => Resource::new(uri, skill.name())
            .with_description(skill.description())
            .with_mime_type("text/markdown"),
    }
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
