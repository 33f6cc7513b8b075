//! Finds one skill in a tree, and paths in a skill.

use skills_format::{CheckedSkill, Options, Scope, Tree, path};

use super::SourceError;
use crate::load::{LoadError, Loader};

/// Checks the skill `name`. It looks in the folder of that name first, and reads the other skills' `SKILL.md` only
/// if it is not there.
pub(in crate::load) fn check(
    tree: &dyn Tree,
    loader: &Loader,
    name: &str,
    scope: Scope,
) -> Result<CheckedSkill, SourceError> {
    let find = |scope, only: Option<&str>| {
        let only = only.map(str::to_owned);
        let options = Options { scope, only, may_be_empty: true, ..loader.options.clone() };
        let mut report = skills_format::check(tree, &options);
        if options.only.is_none() {
            report.diagnostics.retain(|diagnostic| diagnostic.skill() == Some(name));
        }
        if report.has_errors() {
            return Err(LoadError(report.diagnostics));
        }
        Ok(report.skills.into_iter().find(|skill| skill.fields.name == name))
    };
    let found = match find(scope, Some(name))? {
        None => find(Scope::Documents, None)?.map_or(Ok(None), |listed| find(scope, Some(&listed.folder)))?,
        found => found,
    };
    found.ok_or_else(|| SourceError::unknown_skill(name))
}

/// Those of `paths` that are at or below `written`. Finding none is an error, except in the skill's own folder.
pub(super) fn below<'a>(
    skill: &str,
    written: &str,
    paths: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, SourceError> {
    let folder = path::resolve("", written).ok_or_else(|| unknown(skill, written))?;
    let found: Vec<String> = paths
        .filter(|&path| path == folder || path::below(&folder, path).is_some())
        .map(str::to_owned)
        .collect();
    if found.is_empty() && !folder.is_empty() { Err(unknown(skill, written)) } else { Ok(found) }
}

/// Which of `paths` is meant by `written`.
pub(super) fn position<'a>(
    skill: &str,
    written: &str,
    mut paths: impl Iterator<Item = &'a str>,
) -> Result<usize, SourceError> {
    let resolved = path::shared(written).or_else(|| path::resolve("", written));
    paths
        .position(|path| {
            path == written || resolved.as_ref().is_some_and(|meant| path::look_the_same(meant, path))
        })
        .ok_or_else(|| unknown(skill, written))
}

fn unknown(skill: &str, path: &str) -> SourceError {
    SourceError::UnknownResource { skill: skill.to_owned(), path: path.to_owned() }
}
