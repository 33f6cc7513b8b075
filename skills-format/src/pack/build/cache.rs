//! What one run of a build script leaves for the next.

use std::path::PathBuf;
use std::{env, fs, io};

use super::Location;
use super::write::StoredSize;
use crate::loader::{Cache, Key, Memo, Remembered};
use crate::pack::{Reader, Stored, Writer, stored_structs};
use crate::{CheckedResource, CheckedSkill, InspectedFolder, Stamp};

#[derive(Debug)]
pub(super) struct BuildCache {
    pub(super) loader: Cache,
    /// The sizes of the resources in their file, or `None` if it could not be written.
    pub(super) resources: Memo<Option<Vec<StoredSize>>>,
}

impl BuildCache {
    /// Takes the cache off the disk, so that a run which is cut short leaves none.
    pub(super) fn take(location: &Location) -> io::Result<Self> {
        let bytes = fs::read(location.cache_file()).unwrap_or_default();
        fs::write(location.cache_file(), [])?;
        let read = || {
            let from = &mut Reader::after_header(&bytes)?;
            (Key::read(from)? == validity(location)?).then_some(())?;
            Some((from.list(read_skill)?, Stored::read(from)?, Stored::read(from)?))
        };
        let (skills, hashes, resources) = read().unwrap_or_default();
        let loader = Cache { skills: Memo::after(skills), hashes: Memo::after(hashes) };
        Ok(Self { loader, resources: Memo::after(resources) })
    }

    pub(super) fn save(self, location: &Location) -> io::Result<()> {
        let Some(validity) = validity(location) else { return Ok(()) };
        let mut to = Writer::with_header();
        validity.write(&mut to);
        let mut skills = self.loader.skills.finish();
        // Few skills link to files elsewhere, and those are simply checked again.
        skills.retain(|skill| skill.result.1.is_empty() && skill.result.0.skill.is_some());
        to.list(&skills, write_skill);
        self.loader.hashes.finish().write(&mut to);
        let mut resources = self.resources.finish();
        resources.retain(|written| written.result.is_some());
        resources.write(&mut to);
        fs::write(location.cache_file(), to.0)
    }
}

/// A cache holds for the file of resources that was written with it, and for one build of this program: the rules can
/// change while the crate's version stays, as in a dependency on git.
fn validity(location: &Location) -> Option<Key> {
    let state = |file: PathBuf| file.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
    Some(Key::of((state(env::current_exe().ok()?)?, state(location.resources_file()))))
}

type RememberedSkill = Remembered<(InspectedFolder, Vec<PathBuf>)>;

/// Writes the folder as it is stored for the macro, and then the rest of its skill.
fn write_skill(to: &mut Writer, Remembered { key, reads, result: (folder, _) }: &RememberedSkill) {
    key.write(to);
    reads.write(to);
    folder.write(to);
    if let Some(CheckedSkill { source, body, fields, governance, resources, .. }) = &folder.skill {
        source.write(to);
        body.write(to);
        fields.write(to);
        governance.write(to);
        resources.write(to);
    }
}

fn read_skill(from: &mut Reader<'_>) -> Option<RememberedSkill> {
    let (key, reads, mut folder) = (Stored::read(from)?, Stored::read(from)?, InspectedFolder::read(from)?);
    folder.skill = Some(CheckedSkill {
        source: Stored::read(from)?,
        body: Stored::read(from)?,
        fields: Stored::read(from)?,
        governance: Stored::read(from)?,
        resources: Stored::read(from)?,
        ..folder.skill?
    });
    Some(Remembered { key, reads, result: (folder, Vec::new()) })
}

stored_structs! {
    CheckedResource { path, size, is_executable }
    Key { 0 }
    Stamp { inode, size, written, changed, has_mode_bit }
    Remembered<bool> { key, reads, result }
    Remembered<Option<Vec<StoredSize>>> { key, reads, result }
}

impl Stored for u64 {
    fn write(&self, to: &mut Writer) {
        to.bytes(self.to_le_bytes());
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(Self::from_le_bytes(from.bytes()?.try_into().ok()?))
    }
}
