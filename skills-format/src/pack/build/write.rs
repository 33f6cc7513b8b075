//! Writes checked skills as a pack.

use std::io::{self, Write};

use crate::pack::{Stored, Writer};
use crate::{CheckedResource, CheckedSkill, Tree, governance, path};

/// The header and the tables, for [`Pack::with_files`](crate::pack::Pack::with_files).
pub fn tables(skills: &[CheckedSkill]) -> Vec<u8> {
    let (mut skill_table, mut resource_table) = (Writer::default(), Writer::default());
    skill_table.list(skills, |row, skill| {
        row.bytes(&skill.fields.name);
        row.bytes(fields(skill));
        let limits = governance::entries(skill.governance).map(|(key, value)| (key.to_owned(), value));
        limits.collect::<Vec<_>>().write(row);
        skill.body.write(row);
        row.number(skill.resources.len());
        row.number(skill.source.len());
    });
    resource_table.list(&resources(skills).collect::<Vec<_>>(), |row, (_, resource)| {
        row.bytes(&resource.path);
        row.number(resource.is_executable.into());
        row.number(size(resource));
    });

    let mut pack = Writer::with_header();
    pack.bytes(skill_table.0);
    pack.bytes(resource_table.0);
    pack.0
}

/// The resources in the order of their table, as paths from the tree's root.
pub fn resource_paths(skills: &[CheckedSkill]) -> impl Iterator<Item = String> {
    resources(skills).map(|(skill, resource)| path::join(&skill.folder, &resource.path))
}

/// Writes the whole pack. Also fails if a file of `tree` is no longer as it was checked.
pub(super) fn whole(skills: &[CheckedSkill], tree: &dyn Tree, to: &mut impl Write) -> io::Result<()> {
    to.write_all(&tables(skills))?;
    to.write_all(&section_start(skills.iter().map(|skill| skill.source.len()).sum()))?;
    for skill in skills {
        to.write_all(skill.source.as_bytes())?;
    }
    to.write_all(&section_start(resources(skills).map(|(_, resource)| size(resource)).sum()))?;
    for (skill, resource) in resources(skills) {
        to.write_all(&skill.read(tree, resource).map_err(|problem| io::Error::other(problem.to_string()))?)?;
    }
    to.flush()
}

/// The bytes for [`read_fields`](crate::pack::read_fields).
///
/// The description is about half of them, and is usually in the frontmatter to the letter. Then only its place is kept.
fn fields(skill: &CheckedSkill) -> Vec<u8> {
    let mut fields = skill.fields.clone();
    let start = skill.source[..skill.body.start].find(&fields.description);
    let in_source = start.map(|start| start..start + fields.description.len());
    if in_source.is_some() {
        fields.description.clear();
    }
    let mut bytes = Writer::default();
    fields.write(&mut bytes);
    in_source.write(&mut bytes);
    bytes.0
}

fn section_start(length: usize) -> Vec<u8> {
    let mut start = Writer::default();
    start.number(length);
    start.0
}

fn resources(skills: &[CheckedSkill]) -> impl Iterator<Item = (&CheckedSkill, &CheckedResource)> {
    skills.iter().flat_map(|skill| skill.resources.iter().map(move |resource| (skill, resource)))
}

fn size(resource: &CheckedResource) -> usize {
    usize::try_from(resource.size).expect("a resource that passed the checks is at most 64 MiB")
}
