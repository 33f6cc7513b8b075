//! The Skills extension (SEP-2640), and the resources that it rests on.
//!
//! Every skill comes from the client's session, so one that is disabled or hidden gets the same answers as one
//! that does not exist.

mod files;
mod manifest;
mod uri;

use rmcp::ErrorData;
use rmcp::model::{GetSkillResult, ListResourcesResult, ListSkillsResult, ReadResourceResult, SKILL_MD};
use skills_runtime::{Session, SessionError, Skill};

pub(crate) use self::manifest::Manifests;
use crate::contents;
use crate::page::page;

type Result<T> = std::result::Result<T, ErrorData>;

pub(crate) async fn list_skills(
    session: &Session,
    manifests: &Manifests,
    cursor: Option<String>,
) -> Result<ListSkillsResult> {
    let skills = session.skills();
    let (names, next_cursor) = page(skills.names(), |name| name, cursor)?;
    let mut entries = Vec::new();
    for name in names {
        // The protocol allows a partial listing, so one unreadable skill does not fail the others.
        if let Ok(Some(skill)) = find(session, name).await {
            entries.extend(manifests.entry(skill).await?);
        }
    }
    Ok(ListSkillsResult { next_cursor, ..ListSkillsResult::with_all_items(entries) })
}

pub(crate) async fn get_skill(session: &Session, manifests: &Manifests, uri: &str) -> Result<GetSkillResult> {
    let unknown = || ErrorData::invalid_params(format!("no skill is served at {uri:?}"), None);
    let (skill, _) = locate(session, uri).await?.ok_or_else(unknown)?;
    let entry = manifests.entry(skill).await?.filter(|entry| entry.uri == uri);
    entry.map(GetSkillResult::new).ok_or_else(unknown)
}

/// Lists only each `SKILL.md`, so that no skill has to be fetched from its source. The other files can still be read.
pub(crate) fn list_resources(session: &Session, cursor: Option<String>) -> Result<ListResourcesResult> {
    let skills = session.skills();
    let (skills, next_cursor) = page(skills.iter(), |skill| skill.name(), cursor)?;
    let resources = skills.into_iter().map(|skill| files::describe(skill, SKILL_MD)).collect();
    Ok(ListResourcesResult { next_cursor, ..ListResourcesResult::with_all_items(resources) })
}

pub(crate) async fn read_file(session: &Session, uri: &str) -> Result<ReadResourceResult> {
    let file = locate(session, uri).await?.and_then(|(skill, path)| files::find(&skill, &path));
    contents::read(uri, file.ok_or_else(|| contents::not_found(uri))?).await
}

pub(crate) async fn read_directory(
    session: &Session,
    uri: &str,
    cursor: Option<String>,
) -> Result<ListResourcesResult> {
    let children = locate(session, uri).await?.map(|(skill, path)| files::children(&skill, &path));
    // A skill holds only files, so a folder with nothing in it does not exist.
    let Some(children) = children.filter(|children| !children.is_empty()) else {
        return Err(ErrorData::invalid_params(format!("no directory is served at {uri:?}"), None));
    };
    let (resources, next_cursor) = page(children, |child| &child.uri, cursor)?;
    Ok(ListResourcesResult { next_cursor, ..ListResourcesResult::with_all_items(resources) })
}

/// The skill that `uri` is in, and the path within it.
async fn locate(session: &Session, uri: &str) -> Result<Option<(Skill, String)>> {
    let Some((name, path)) = uri::parse(uri) else { return Ok(None) };
    Ok(find(session, &name).await?.map(|skill| (skill, path)))
}

async fn find(session: &Session, name: &str) -> Result<Option<Skill>> {
    match session.skill(name).await {
        Ok(skill) => Ok(Some(skill)),
        Err(SessionError::UnknownSkill(_)) => Ok(None),
        Err(error) => Err(crate::unreadable(&error)),
    }
}
