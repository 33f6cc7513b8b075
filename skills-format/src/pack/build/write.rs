//! Writes checked skills as a pack.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::loader::parallel;
use crate::pack::{Stored, Writer, stored_structs};
use crate::{CheckedResource, CheckedSkill, Tree, path};

/// About this many bytes of resources are in memory at a time.
const BATCH_BYTES: u64 = 8 << 20;

/// How a pack holds the contents of files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    /// As they are.
    Plain,
    /// Each compressed on its own, if that makes it smaller.
    #[cfg(feature = "compression")]
    Compressed,
}

/// The room that a file takes in a pack.
#[derive(Debug, Clone, Copy)]
pub(super) struct StoredSize {
    stored: usize,
    /// The file's own size, if it is compressed.
    unpacked: Option<usize>,
}

stored_structs! {
    StoredSize { stored, unpacked }
}

impl Storage {
    fn store(self, content: Cow<'_, [u8]>) -> (Cow<'_, [u8]>, StoredSize) {
        let size = content.len();
        let compressed: Option<Vec<u8>> = match self {
            Self::Plain => None,
            // Levels above 6 take twice as long to gain under one percent.
            #[cfg(feature = "compression")]
            Self::Compressed => Some(miniz_oxide::deflate::compress_to_vec(&content, 6)),
        };
        match compressed.filter(|bytes| bytes.len() < size) {
            Some(bytes) => {
                let size = StoredSize { stored: bytes.len(), unpacked: Some(size) };
                (bytes.into(), size)
            }
            None => (content, StoredSize::plain(size)),
        }
    }
}

impl StoredSize {
    fn plain(stored: usize) -> Self {
        Self { stored, unpacked: None }
    }
}

/// The header and the tables, for [`Pack::with_files`](crate::pack::Pack::with_files).
pub fn tables(skills: &[CheckedSkill]) -> Vec<u8> {
    let sources = skills.iter().map(|skill| StoredSize::plain(skill.source.len()));
    let resources = resources(skills).map(|(_, resource)| StoredSize::plain(size(resource)));
    tables_with(skills, sources, resources).0
}

/// The resources in the order of their table, as paths from the tree's root.
pub fn resource_paths(skills: &[CheckedSkill]) -> impl Iterator<Item = String> {
    resources(skills).map(|(skill, resource)| path::join(&skill.folder, &resource.path))
}

/// Writes the part that holds the resources. Also fails if a file of `tree` is no longer as it was checked.
pub(super) fn resource_part(
    skills: &[CheckedSkill],
    tree: &dyn Tree,
    storage: Storage,
    to: &mut impl Write,
) -> io::Result<Vec<StoredSize>> {
    to.write_all(&Writer::with_header().0)?;
    let all: Vec<_> = resources(skills).collect();
    let (mut sizes, mut batched) = (Vec::new(), 0);
    let is_batch_full = |(_, resource): &(_, &CheckedResource)| {
        batched = if batched < BATCH_BYTES { batched + resource.size } else { resource.size };
        batched >= BATCH_BYTES
    };
    for batch in all.split_inclusive(is_batch_full) {
        let contents = parallel::map(batch, |(skill, resource)| {
            skill.read(tree, resource).map(|content| storage.store(content.into()))
        });
        for content in contents {
            let (bytes, size) = content.map_err(|problem| io::Error::other(problem.to_string()))?;
            to.write_all(&bytes)?;
            sizes.push(size);
        }
    }
    to.flush().map(|()| sizes)
}

/// The part that holds the tables and each `SKILL.md`, given the sizes in the other part.
pub(super) fn main_part(skills: &[CheckedSkill], storage: Storage, resources: Vec<StoredSize>) -> Vec<u8> {
    let sources: Vec<_> = skills.iter().map(|skill| skill.source.as_bytes()).collect();
    let sources = parallel::map(&sources, |&source| storage.store(source.into()));
    let mut part = tables_with(skills, sources.iter().map(|&(_, size)| size), resources.into_iter());
    let length = sources.iter().map(|(bytes, _)| bytes.len()).sum();
    part.number(length);
    part.0.reserve(length);
    for (bytes, _) in &sources {
        part.0.extend_from_slice(bytes);
    }
    part.0
}

fn tables_with(
    skills: &[CheckedSkill],
    source_sizes: impl Iterator<Item = StoredSize>,
    resource_sizes: impl Iterator<Item = StoredSize>,
) -> Writer {
    let (mut skill_table, mut resource_table) = (Writer::default(), Writer::default());
    let rows: Vec<_> = skills.iter().zip(source_sizes).collect();
    skill_table.list(&rows, |row, (skill, size)| {
        row.bytes(&skill.fields.name);
        row.bytes(fields(skill, size.unpacked.is_some()));
        skill.governance.write(row);
        skill.body.write(row);
        row.number(skill.resources.len());
        size.write(row);
    });
    let rows: Vec<_> = resources(skills).zip(resource_sizes).collect();
    resource_table.list(&rows, |row, ((_, resource), size)| {
        row.bytes(&resource.path);
        resource.is_executable.write(row);
        size.write(row);
    });

    let mut tables = Writer::with_header();
    tables.bytes(skill_table.0);
    tables.bytes(resource_table.0);
    tables
}

/// The bytes for [`read_fields`](crate::pack::read_fields).
///
/// The description would be about half of these bytes. So where the frontmatter has it word for word, only its place
/// there is kept. A compressed `SKILL.md` is the exception, since the catalogue would have to unpack it.
fn fields(skill: &CheckedSkill, is_source_compressed: bool) -> Vec<u8> {
    let mut fields = skill.fields.clone();
    let start = skill.source[..skill.body.start].find(&fields.description).filter(|_| !is_source_compressed);
    let in_source = start.map(|start| start..start + fields.description.len());
    if in_source.is_some() {
        fields.description.clear();
    }
    let mut bytes = Writer::default();
    fields.write(&mut bytes);
    in_source.write(&mut bytes);
    bytes.0
}

fn resources(skills: &[CheckedSkill]) -> impl Iterator<Item = (&CheckedSkill, &CheckedResource)> {
    skills.iter().flat_map(|skill| skill.resources.iter().map(move |resource| (skill, resource)))
}

fn size(resource: &CheckedResource) -> usize {
    usize::try_from(resource.size).expect("a resource that passed the checks is at most 64 MiB")
}
