//! The pack: checked skills in the form in which a program holds them.
//!
//! A pack is a header and four sections, each after its length:
//!
//! 1. the table of skills, sorted by name;
//! 2. the table of their resources, skill by skill;
//! 3. the content of each `SKILL.md`;
//! 4. the content of each resource.
//!
//! `skills_build::pack` writes all four to one file. Without it the macro writes the tables alone, and has the
//! compiler include each file. The format is private: the header holds this crate's version, and no other is read.

#[cfg(feature = "loader")]
mod build;
mod bytes;
mod stored;

use std::ops::Range;

#[cfg(feature = "loader")]
pub use self::build::{Location, resource_paths, tables};
pub(crate) use self::bytes::{Reader, Writer};
pub(crate) use self::stored::{Stored, stored_structs};
use crate::fields::Fields;
use crate::governance::{Key, SkillGovernance};

/// The bytes of a pack, which are read only when asked for.
#[derive(Debug, Clone, Copy)]
pub struct Pack<'a> {
    bytes: &'a [u8],
    /// The contents of the files in each table, for a pack that ends after its tables.
    files: [&'a [&'a [u8]]; 2],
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
    pub source: &'a [u8],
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
    pub bytes: &'a [u8],
}

impl<'a> Pack<'a> {
    /// A pack that holds the contents of its files.
    pub const fn whole(bytes: &'a [u8]) -> Self {
        Self::with_files(bytes, &[], &[])
    }

    /// A pack, and beside it the content of each `SKILL.md` and each resource, if it does not hold those.
    pub const fn with_files(bytes: &'a [u8], sources: &'a [&'a [u8]], resources: &'a [&'a [u8]]) -> Self {
        Self { bytes, files: [sources, resources] }
    }

    /// What `make` gives for each skill, or `None` if this is not a pack of this version.
    pub fn skills<T>(self, mut make: impl FnMut(PackedSkill<'a>) -> T) -> Option<Vec<T>> {
        let [mut skills, _] = self.tables()?;
        let mut next_resource = 0_usize;
        skills.rows.list(|row| {
            let (name, fields) = (row.text()?, row.bytes()?);
            let (governance, body) = (read_limits(row)?, Range::read(row)?);
            let resources = next_resource..next_resource.checked_add(row.number()?)?;
            next_resource = resources.end;
            let source = skills.contents.next(row.number()?)?;
            Some(make(PackedSkill { name, fields, governance, source, body, resources }))
        })
    }

    /// What `make` gives for each resource, or `None` if this is not a pack of this version.
    pub fn resources<T>(self, mut make: impl FnMut(PackedResource<'a>) -> T) -> Option<Vec<T>> {
        let [_, mut resources] = self.tables()?;
        resources.rows.list(|row| {
            let (path, is_executable) = (row.text()?, row.number()? != 0);
            let bytes = resources.contents.next(row.number()?)?;
            Some(make(PackedResource { path, is_executable, bytes }))
        })
    }

    /// The table of skills and that of resources.
    fn tables(self) -> Option<[Table<'a>; 2]> {
        let mut pack = Reader::after_header(self.bytes)?;
        let [skills, resources] = [pack.bytes()?, pack.bytes()?];
        let mut table = |rows, files| Table {
            rows: Reader::new(rows),
            contents: pack.bytes().map_or(Contents::Separate(files), Contents::Joined),
        };
        Some([table(skills, self.files[0]), table(resources, self.files[1])])
    }
}

/// Decodes the `fields` of a [`PackedSkill`], given its `source`.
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
    /// Takes the next file, whose row gives its `size`.
    fn next(&mut self, size: usize) -> Option<&'a [u8]> {
        match self {
            Self::Joined(rest) => rest.split_off(..size),
            Self::Separate(rest) => rest.split_off_first().copied(),
        }
    }
}

fn read_limits(row: &mut Reader<'_>) -> Option<SkillGovernance> {
    (0..row.number()?)
        .try_fold(SkillGovernance::new(), |limits, _| Key::named(row.text()?)?.read(limits, row.text()?))
}
