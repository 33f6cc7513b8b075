//! Reads the files of a ZIP in memory, within the loader's limits.

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::limits::{FILE_BYTES, SKILL_FILES, TREE_BYTES};

/// The longest path allowed. The loader stores the path of every folder above a file, so a long one takes far more
/// memory than it does in a ZIP.
const PATH_BYTES: usize = 1024;

/// A ZIP whose whole directory has passed the checks. Each `String` error says what is wrong with it.
#[derive(Debug)]
pub struct Archive<R> {
    zip: ZipArchive<R>,
    files: Vec<ArchivedFile>,
}

/// A file as the archive's directory describes it.
#[derive(Debug, Clone)]
pub struct ArchivedFile {
    /// Its `/`-separated path, which neither is absolute nor climbs.
    pub path: String,
    /// Its size once inflated.
    pub size: u64,
    /// Whether its mode lets it be run.
    pub is_executable: bool,
    /// Whether it is a symbolic link, whose content is its target.
    pub is_link: bool,
    index: usize,
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the directory, and inflates nothing.
    ///
    /// # Errors
    /// If it is no ZIP, is past a limit, or has a path that leads out.
    pub fn open(reader: R) -> Result<Self, String> {
        let mut zip = ZipArchive::new(reader).map_err(|error| error.to_string())?;
        if zip.has_duplicate_names() {
            return Err("two of its files have one path".to_owned());
        }
        let (mut files, mut total) = (Vec::new(), 0);
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(|error| error.to_string())?;
            let name = file.name().map_err(|error| error.to_string())?;
            let path = plain(&name).ok_or_else(|| format!("{name:?} leaves the skill's folder"))?;
            if file.is_dir() || path.starts_with("__MACOSX/") {
                continue;
            }
            if path.len() > PATH_BYTES {
                return Err(format!("a path in it is longer than {PATH_BYTES} bytes"));
            }
            if file.size() > FILE_BYTES {
                return Err(format!("{name:?} is larger than {FILE_BYTES} bytes"));
            }
            total += file.size();
            if total > TREE_BYTES {
                return Err(format!("its files are larger than {TREE_BYTES} bytes in all"));
            }
            if files.len() == SKILL_FILES {
                return Err(format!("it has over {SKILL_FILES} files"));
            }
            let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            files.push(ArchivedFile {
                path,
                size: file.size(),
                is_executable,
                is_link: file.is_symlink(),
                index,
            });
        }
        Ok(Self { zip, files })
    }

    /// Its files, without the folders.
    pub fn files(&self) -> &[ArchivedFile] {
        &self.files
    }

    /// The content of the file at `position` in [`files`](Self::files).
    ///
    /// # Errors
    /// If it is damaged, or is larger than was declared and checked.
    pub fn read(&mut self, position: usize) -> Result<Vec<u8>, String> {
        let ArchivedFile { size, index, .. } = self.files[position];
        let file = self.zip.by_index(index).map_err(|error| error.to_string())?;
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        if bytes.len() as u64 > size {
            return Err("it is larger than the archive declares".to_owned());
        }
        Ok(bytes)
    }
}

/// `name` with `/` between its names, unless it is absolute or climbs. Some Windows tools write backslashes.
fn plain(name: &str) -> Option<String> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let names: Vec<&str> = name.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    (!has_drive && !name.starts_with(['/', '\\']) && !names.contains(&"..")).then(|| names.join("/"))
}
