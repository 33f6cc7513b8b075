//! Makes skills of what the checker found.

use skills_format::{CheckedResource, CheckedSkill, Report, Tree};

use super::{Diagnostic, LoadError, Severity};
use crate::install::is_untrusted_install;
use crate::model::content::Content;
use crate::model::shared::Shared;
use crate::{Resource, Skill, SkillSet};

/// The skills that loaded, and all that was found.
pub(super) type Loaded = (SkillSet, Vec<Diagnostic>);

/// Reads the resources of the skills in `report`. One that has become unreadable is left out, and reported.
pub(super) fn read(tree: &dyn Tree, report: Report) -> Loaded {
    let Report { skills, mut diagnostics, .. } = report;
    let skills = skills
        .into_iter()
        .filter_map(|checked| skill(tree, checked).map_err(|e| diagnostics.extend(e.0)).ok());
    (SkillSet::of(skills.collect(), Shared::Static(&[])), diagnostics)
}

/// Fails if any diagnostic is an error.
pub(super) fn strictly((skills, diagnostics): Loaded) -> Result<Loaded, LoadError> {
    if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
        return Err(LoadError(diagnostics));
    }
    Ok((skills, diagnostics))
}

pub(super) fn skill(tree: &dyn Tree, mut checked: CheckedSkill) -> Result<Skill, LoadError> {
    if checked.fields.is_trusted() && is_untrusted_install(tree, &checked.folder) {
        checked.fields.provenance.is_untrusted = true;
    }
    let resources = checked.resources.iter().map(|file| resource(tree, &checked, file));
    Ok(Skill {
        resources: resources.collect::<Result<_, _>>()?,
        fields: checked.fields.into(),
        source: Content::new(checked.source.into_bytes()),
        body: checked.body,
        governance: checked.governance,
        bindings: Shared::Static(&[]),
        deferred: None,
    })
}

pub(super) fn resource(
    tree: &dyn Tree,
    skill: &CheckedSkill,
    file: &CheckedResource,
) -> Result<Resource, LoadError> {
    let bytes = Content::new(skill.read(tree, file).map_err(|diagnostic| LoadError(vec![diagnostic]))?);
    Ok(Resource { path: Shared::new(file.path.as_str()), bytes, is_executable: file.is_executable })
}
