//! Opens a file of a skill, and tells what kind of file it is.

use super::{File, Note};
use crate::limits::FILE_BYTES;
use crate::loader::tree::Tree;
use crate::path;
use crate::secret_files::{is_private_key, is_secret_name};

/// What is read of each file at first. Most text files end before this.
const START_BYTES: u64 = 32 << 10;

/// Enough for a `#!` line or another mark of a file's kind.
const HEAD_BYTES: usize = 256;

/// The specification of Git LFS keeps a pointer below this size.
const LFS_POINTER_BYTES: usize = 1024;

/// A file of a skill other than its `SKILL.md`.
pub(crate) struct Resource<'a> {
    /// The path from the skill's folder.
    pub(crate) path: &'a str,
    pub(crate) name: &'a str,
    /// The name of the file that it links to.
    target_name: Option<&'a str>,
    /// All of a file that starts as text, and the start of any other.
    pub(crate) bytes: Vec<u8>,
    pub(crate) size: u64,
    pub(crate) is_executable: bool,
}

impl<'a> Resource<'a> {
    /// Opens `file`, which belongs to the skill in `folder`.
    pub(crate) fn read(tree: &dyn Tree, folder: &str, file: &'a File) -> Result<Self, Note> {
        let read = |limit| tree.read(&file.path, limit).map_err(Note::Refused);
        let mut start = read(START_BYTES)?;
        if start.size > FILE_BYTES {
            return Err(Note::LargeResource(start.size));
        }
        if start.size > START_BYTES && starts_as_text(&start.bytes) {
            start = read(start.size)?;
        }
        Ok(Self {
            path: path::below(folder, &file.path).unwrap_or(&file.path),
            name: path::file_name(&file.path),
            target_name: file.link_target.as_ref().and_then(|real| real.file_name()?.to_str()),
            size: start.size,
            is_executable: start.has_mode_bit || path::has_shebang(&start.bytes),
            bytes: start.bytes,
        })
    }

    /// Its own name and its target's, since a link can disguise a file.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [self.name].into_iter().chain(self.target_name)
    }

    /// Its first bytes.
    pub(crate) fn head(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(HEAD_BYTES)]
    }

    /// Whether its name or its first line all but proves that it holds a secret.
    pub(crate) fn is_secret(&self) -> bool {
        self.names().any(is_secret_name) || is_private_key(self.head())
    }
}

/// A NUL does not rule text out, or one would hide the rest of a script from the rules.
fn starts_as_text(start: &[u8]) -> bool {
    // An error without a length is a character that the limit cut in two.
    str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none())
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < LFS_POINTER_BYTES
        && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"oid "))
}
