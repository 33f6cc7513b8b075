//! The record of what an install wrote, by which a user's changes are told.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skills_format::limits::FILE_BYTES;
use skills_format::path::{INSTALL_RECORD, SKILL_FILE};
use skills_format::{DiskTree, Entry, FileStart, Target, Tree};
use walkdir::{DirEntry, WalkDir};

use super::InstallOutcome;
use crate::Skill;

/// The version of the stored form. A change to [`Record`] needs a new one, and a migration from this one.
const VERSION: u64 = 1;

/// Stored as JSON in the skill's folder, so that both are put in place by one rename.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    sha256: Digests,
    executable: BTreeSet<String>,
}

/// By path.
type Digests = BTreeMap<String, String>;

impl Record {
    pub(super) fn of(skill: &Skill) -> Self {
        let files = skill.resources().map(|file| (file.path(), file.bytes()));
        // A skill made in code can have one, and would then never match its folder.
        let files = files.filter(|(path, _)| !path.split('/').any(is_by_product));
        let files = files.chain([(SKILL_FILE, skill.source().as_bytes())]);
        let executable = skill.resources().filter(|file| file.is_executable());
        Self {
            version: VERSION,
            sha256: files.map(|(path, bytes)| (path.to_owned(), digest(bytes))).collect(),
            executable: executable.map(|file| file.path().to_owned()).collect(),
        }
    }

    /// What installing this record's skill in `folder` comes to.
    pub(super) fn compare(&self, folder: &Path, if_changed: InstallOutcome) -> io::Result<InstallOutcome> {
        match folder.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(InstallOutcome::Created),
            Err(error) => return Err(error),
            Ok(metadata) if !metadata.is_dir() => return Ok(if_changed),
            Ok(_) => {}
        }
        let Some(present) = digests(folder) else { return Ok(if_changed) };
        Ok(match Self::read(folder).filter(|stored| stored.sha256 == present) {
            Some(stored) if stored != *self => InstallOutcome::Updated,
            _ if present == self.sha256 => InstallOutcome::Unchanged,
            _ => if_changed,
        })
    }

    /// A record that is damaged or from a newer release vouches for nothing, so its folder is the user's.
    fn read(folder: &Path) -> Option<Self> {
        let stored: Self = serde_json::from_slice(&read_regular(&folder.join(INSTALL_RECORD))?).ok()?;
        (stored.version == VERSION).then_some(stored)
    }
}

/// The files in `folder`, or `None` if it holds anything that no install writes, such as a link.
fn digests(folder: &Path) -> Option<Digests> {
    let counts = |entry: &DirEntry| !entry.file_name().to_str().is_some_and(is_by_product);
    let mut digests = Digests::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(counts) {
        let entry = entry.ok()?;
        if !entry.file_type().is_dir() {
            let path =
                entry.path().strip_prefix(folder).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
            digests.insert(path, digest(&read_regular(entry.path())?));
        }
    }
    Some(digests)
}

/// Installing or using a skill makes these. A `.git` or a `.venv`, though, is the user's work.
fn is_by_product(name: &str) -> bool {
    [INSTALL_RECORD, "__pycache__", ".DS_Store", "Thumbs.db"].contains(&name)
}

fn read_regular(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= FILE_BYTES)?;
    fs::read(path).ok()
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A folder on disk whose unchanged installed skills are skipped.
pub(in crate::load) struct WithoutInstalled {
    root: PathBuf,
    tree: DiskTree,
}

impl WithoutInstalled {
    pub(in crate::load) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), tree: DiskTree::new(root) }
    }
}

impl Tree for WithoutInstalled {
    fn label(&self) -> &str {
        self.tree.label()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.tree.list(folder)
    }

    fn read(&self, file: &str, limit: u64) -> io::Result<FileStart> {
        self.tree.read(file, limit)
    }

    fn follow(&self, path: &str) -> io::Result<Target> {
        self.tree.follow(path)
    }

    fn skips(&self, folder: &str) -> bool {
        let path = self.root.join(folder);
        Record::read(&path).is_some_and(|stored| Some(stored.sha256) == digests(&path))
    }
}
