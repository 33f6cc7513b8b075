//! Writes a skill to a temporary folder, and renames it into place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use skills_format::path::{INSTALL_RECORD, SKILL_FILE};

use super::record::Record;
use crate::Skill;

/// A temporary folder on the same file system as the install's target. The loader ignores its name.
pub(super) struct Staging(PathBuf);

impl Staging {
    /// Removes any staging folder that a crashed install left behind.
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        let path = root.join(INSTALL_RECORD);
        match fs::remove_dir_all(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(Self(path)),
        }
    }

    pub(super) fn write(&self, skill: &Skill, record: &Record) -> io::Result<PathBuf> {
        let folder = self.0.join("new");
        for resource in skill.resources() {
            write_file(&folder, resource.path(), resource.bytes(), resource.is_executable())?;
        }
        write_file(&folder, INSTALL_RECORD, &serde_json::to_vec_pretty(record)?, false)?;
        // Last, so that no other loader takes an unfinished folder for a skill.
        write_file(&folder, SKILL_FILE, skill.source().as_bytes(), false)?;
        Ok(folder)
    }

    /// A rename cannot replace a folder that has files, so `target` is absent for a moment.
    pub(super) fn replace(&self, target: &Path, new: &Path) -> io::Result<()> {
        let old = self.0.join("old");
        fs::rename(target, &old)?;
        fs::rename(new, target).inspect_err(|_| drop(fs::rename(&old, target)))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn write_file(folder: &Path, path: &str, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    if !Path::new(path).components().all(|step| matches!(step, Component::Normal(_))) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{path:?} leaves the skill's folder"),
        ));
    }
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = is_executable;
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
