//! The digests of a skill's files, which tell whether a copy has been edited.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skills_format::limits::FILE_BYTES;
use skills_format::path::{INSTALL_RECORD, SKILL_FILE};
use walkdir::{DirEntry, WalkDir};

use crate::Skill;

/// One version of a skill, by the `/`-separated paths of its files.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Digests {
    /// The SHA-256 of each file in lowercase hexadecimal, by its `/`-separated path.
    sha256: BTreeMap<String, String>,
    /// The files that were written as executable.
    executable: BTreeSet<String>,
    /// For a text file that mixes LF and CRLF, the digest with LF alone. Converting such a file cannot be undone, so
    /// its exact digest would not recognise a converted copy.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    sha256_lf: BTreeMap<String, String>,
}

impl Digests {
    pub(super) fn of(skill: &Skill) -> Self {
        let files = skill.resources().map(|file| (file.path(), file.bytes()));
        // A skill made in code can contain a by-product, and would then never match its folder.
        let files = files.filter(|(path, _)| !path.split('/').any(is_by_product));
        let files = files.chain([(SKILL_FILE, skill.source().as_bytes())]);
        let mixed = files.clone().filter_map(|(path, bytes)| {
            let [lf, crlf] = with_each_line_end(bytes)?;
            (bytes != lf && bytes != crlf).then(|| (path.to_owned(), digest(&lf)))
        });
        let executable = skill.resources().filter(|file| file.is_executable());
        Self {
            sha256: files.map(|(path, bytes)| (path.to_owned(), digest(bytes))).collect(),
            executable: executable.map(|file| file.path().to_owned()).collect(),
            sha256_lf: mixed.collect(),
        }
    }

    /// Compares exact bytes and modes, so that a release which corrects only line ends still counts as an update.
    pub(super) fn is_same_version(&self, other: &Self) -> bool {
        self.sha256 == other.sha256 && self.executable == other.executable
    }

    /// Whether `folder` holds these files and nothing else, line ends aside.
    pub(super) fn matches(&self, folder: &Path) -> bool {
        let counts = |entry: &DirEntry| !entry.file_name().to_str().is_some_and(is_by_product);
        let mut matched = 0;
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(counts) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if self.matches_file(folder, entry.path()) == Some(true) => matched += 1,
                _ => return false,
            }
        }
        matched == self.sha256.len()
    }

    /// `None` for a file that is unknown, unreadable or not a regular file.
    fn matches_file(&self, folder: &Path, file: &Path) -> Option<bool> {
        let path = file.strip_prefix(folder).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
        let (exact, lf) = (self.sha256.get(&path)?, self.sha256_lf.get(&path));
        let is_known = |bytes: &Vec<u8>| [Some(exact), lf].contains(&Some(&digest(bytes)));
        let bytes = read_regular(file)?;
        Some(is_known(&bytes) || with_each_line_end(&bytes).iter().flatten().any(is_known))
    }
}

/// `text` with LF line ends, and with CRLF. `None` for a binary file, which is one with a NUL, as in git.
fn with_each_line_end(text: &[u8]) -> Option<[Vec<u8>; 2]> {
    if text.contains(&0) {
        return None;
    }
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let mut lines: Vec<&[u8]> =
        lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)).collect();
    if text.ends_with(b"\n") {
        lines.push(b"");
    }
    Some([lines.join(&b'\n'), lines.join(b"\r\n".as_slice())])
}

/// Installing or using a skill makes these, so they are no edit. A `.git` or a `.venv` is the user's work.
fn is_by_product(name: &str) -> bool {
    [INSTALL_RECORD, "__pycache__", ".DS_Store", "Thumbs.db"].contains(&name)
}

/// Never follows a link or opens a pipe.
pub(super) fn read_regular(path: &Path) -> Option<Vec<u8>> {
    // Converting to CRLF can double a file's size.
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= 2 * FILE_BYTES)?;
    fs::read(path).ok()
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
