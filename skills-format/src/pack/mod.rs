//! The pack: checked skills in the form in which a program holds them.
//!
//! A pack has two parts, each with a header, so that the compiler can reuse its work on the one that did not change:
//!
//! - The main part is three sections, each after its length: the table of skills, sorted by name; the table of their
//!   resources, skill by skill; and the content of each `SKILL.md`.
//! - The other is the content of each resource.
//!
//! `skills_build::pack` writes each part to a file. Without it the macro writes the tables alone, and has the
//! compiler include each file. The format is private: the header holds this crate's version, and no other is read.

#[cfg(feature = "loader")]
mod build;
#[cfg_attr(not(feature = "loader"), allow(dead_code, reason = "only the loader writes a pack"))]
mod bytes;
#[cfg_attr(not(feature = "loader"), allow(dead_code, reason = "only the loader writes a pack"))]
mod stored;

use std::ops::Range;

use miniz_oxide::inflate::decompress_slice_iter_to_slice;

#[cfg(feature = "loader")]
pub use self::build::{Location, Storage, resource_paths, tables};
pub(crate) use self::bytes::{Reader, Writer};
pub(crate) use self::stored::{Stored, stored_structs};
use crate::fields::Fields;
use crate::governance::SkillGovernance;

/// The bytes of a pack, which are read only when asked for.
#[derive(Debug, Clone, Copy)]
pub struct Pack<'a> {
    main: &'a [u8],
    /// Each `SKILL.md`, if the main part ends after its tables.
    sources: &'a [&'a [u8]],
    /// The other part, or each resource if the main part ends after its tables.
    resources: &'a [&'a [u8]],
}

/// A row of the table of skills.
#[derive(Debug, Clone)]
pub struct PackedSkill<'a> {
    /// The name, which is all that a lookup needs.
    pub name: &'a str,
    /// The other fields, for [`read_fields`].
    pub fields: &'a [u8],
    /// The limits.
    pub governance: SkillGovernance,
    /// The `SKILL.md`.
    pub source: PackedFile<'a>,
    /// The bytes of `source` that are the instructions.
    pub body: Range<usize>,
    /// Its rows in the table of resources.
    pub resources: Range<usize>,
}

/// A row of the table of resources.
#[derive(Debug, Clone, Copy)]
pub struct PackedResource<'a> {
    /// The path from the skill's folder.
    pub path: &'a str,
    /// Whether it is executable.
    pub is_executable: bool,
    /// The content.
    pub content: PackedFile<'a>,
}

/// The content of a file.
#[derive(Debug, Clone, Copy)]
pub struct PackedFile<'a> {
    /// What the pack holds.
    pub stored: &'a [u8],
    /// The file's own size, if `stored` is compressed.
    pub unpacked_size: Option<usize>,
}

/// The file that a compressed [`PackedFile`] holds.
pub fn unpack(stored: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut file = vec![0; size];
    let written = decompress_slice_iter_to_slice(&mut file, [stored].into_iter(), false, true).ok()?;
    (written == size).then_some(file)
}

impl<'a> Pack<'a> {
    /// A pack in one of two forms.
    ///
    /// - From a build script: `main` is the main part, `sources` is empty, and `resources` holds only the other part.
    /// - From the macro: `main` is only the tables, and `sources` and `resources` have one item for each file.
    pub const fn with_files(main: &'a [u8], sources: &'a [&'a [u8]], resources: &'a [&'a [u8]]) -> Self {
        Self { main, sources, resources }
    }

    /// What `make` gives for each skill, or `None` if this is not a pack of this version.
    pub fn skills<T>(self, mut make: impl FnMut(PackedSkill<'a>) -> T) -> Option<Vec<T>> {
        let [mut skills, _] = self.tables()?;
        let mut next_resource = 0_usize;
        skills.rows.list(|row| {
            let (name, fields) = (row.text()?, row.bytes()?);
            let (governance, body) = (SkillGovernance::read(row)?, Range::read(row)?);
            let resources = next_resource..next_resource.checked_add(row.number()?)?;
            next_resource = resources.end;
            let source = skills.contents.next(row)?;
            Some(make(PackedSkill { name, fields, governance, source, body, resources }))
        })
    }

    /// What `make` gives for each resource, or `None` if this is not a pack of this version.
    pub fn resources<T>(self, mut make: impl FnMut(PackedResource<'a>) -> T) -> Option<Vec<T>> {
        let [_, mut resources] = self.tables()?;
        resources.rows.list(|row| {
            let (path, is_executable) = (row.text()?, bool::read(row)?);
            Some(make(PackedResource { path, is_executable, content: resources.contents.next(row)? }))
        })
    }

    /// The table of skills and that of resources.
    fn tables(self) -> Option<[Table<'a>; 2]> {
        let mut main = Reader::after_header(self.main)?;
        let [skills, resources] = [main.bytes()?, main.bytes()?].map(Reader::new);
        let [sources, files] = match main.bytes() {
            Some(sources) => {
                [sources, Reader::after_header(self.resources.first()?)?.rest()].map(Contents::Joined)
            }
            None => [self.sources, self.resources].map(Contents::Separate),
        };
        Some([Table { rows: skills, contents: sources }, Table { rows: resources, contents: files }])
    }
}

/// The main part and the other, from what `Report::write_pack` wrote.
pub fn split(joined: &[u8]) -> Option<(&[u8], &[u8])> {
    let (parts, length) = joined.split_last_chunk()?;
    let start = parts.len().checked_sub(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some((&parts[start..], &parts[..start]))
}

/// Decodes the `fields` of a [`PackedSkill`], given what is stored of its `source`.
pub fn read_fields(fields: &[u8], source: &[u8]) -> Option<Fields> {
    let mut reader = Reader::new(fields);
    let mut fields = Fields::read(&mut reader)?;
    if let Some(in_source) = Option::<Range<usize>>::read(&mut reader)? {
        str::from_utf8(source.get(in_source)?).ok()?.clone_into(&mut fields.description);
    }
    Some(fields)
}

/// Rows that each stand for one file, and the contents of those files.
struct Table<'a> {
    rows: Reader<'a>,
    contents: Contents<'a>,
}

enum Contents<'a> {
    Joined(&'a [u8]),
    Separate(&'a [&'a [u8]]),
}

impl<'a> Contents<'a> {
    /// Takes the next file, whose sizes end its `row`.
    fn next(&mut self, row: &mut Reader<'_>) -> Option<PackedFile<'a>> {
        let (size, unpacked_size) = (row.number()?, Stored::read(row)?);
        let stored = match self {
            Self::Joined(rest) => rest.split_off(..size),
            Self::Separate(rest) => rest.split_off_first().copied(),
        };
        Some(PackedFile { stored: stored?, unpacked_size })
    }
}
