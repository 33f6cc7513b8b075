//! Changes a folder of skills by renames alone, so that no reader sees half a skill.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use skills_format::disk::{make_writable, remove_all};
use skills_format::path::{INSTALL_RECORD, SKILL_FILE};

use super::record::Record;
use crate::Skill;

/// A temporary folder for new and old copies, beside the skills. The loader ignores its name.
pub(super) struct Staging {
    folder: PathBuf,
    /// The system releases the lock when the file is closed, even after a crash.
    _lock: File,
}

impl Staging {
    /// Waits until no other install uses `root`, then clears what a crashed one left.
    pub(super) fn lock(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        // Only Unix can lock the folder itself.
        let lock =
            if cfg!(unix) { File::open(root) } else { File::create(root.join(".skills-install.lock")) }?;
        lock.lock()?;
        let folder = root.join(INSTALL_RECORD);
        let _ = remove_all(&folder);
        Ok(Self { folder, _lock: lock })
    }

    /// Writes a copy of `skill`, and gives its folder.
    pub(super) fn write(&self, skill: &Skill, record: &Record) -> io::Result<PathBuf> {
        let folder = self.unused_path()?;
        for resource in skill.resources() {
            write_file(&folder, resource.path(), resource.bytes(), resource.is_executable())?;
        }
        write_file(&folder, INSTALL_RECORD, &record.to_json()?, false)?;
        // Last, so that no other loader takes an unfinished folder for a skill.
        write_file(&folder, SKILL_FILE, skill.source().as_bytes(), false)?;
        Ok(folder)
    }

    /// A rename cannot replace a folder that has files, so an existing `target` is absent for a moment.
    pub(super) fn replace(&self, target: &Path, new: &Path) -> io::Result<()> {
        match self.take(target) {
            Ok(old) => fs::rename(new, target).inspect_err(|_| drop(fs::rename(old, target))),
            Err(error) if error.kind() == ErrorKind::NotFound => fs::rename(new, target),
            Err(error) => Err(error),
        }
    }

    /// Moves `target` in here, to be deleted with the rest, and gives its new path.
    pub(super) fn take(&self, target: &Path) -> io::Result<PathBuf> {
        let old = self.unused_path()?;
        // Moving a folder to another parent needs write access to the folder itself.
        make_writable(target);
        fs::rename(target, &old).map(|()| old)
    }

    /// Gives the skill in `target` another record, and leaves its files as they are.
    pub(super) fn replace_record(&self, target: &Path, record: &Record) -> io::Result<()> {
        let folder = self.unused_path()?;
        write_file(&folder, INSTALL_RECORD, &record.to_json()?, false)?;
        make_writable(target);
        fs::rename(folder.join(INSTALL_RECORD), target.join(INSTALL_RECORD))
    }

    /// The names are not fixed, since a leftover that cannot be deleted must not block later installs.
    fn unused_path(&self) -> io::Result<PathBuf> {
        fs::create_dir_all(&self.folder)?;
        let mut paths = (0..u32::MAX).map(|number| self.folder.join(number.to_string()));
        paths.find(|path| path.symlink_metadata().is_err()).ok_or_else(|| ErrorKind::AlreadyExists.into())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = remove_all(&self.folder);
    }
}

fn write_file(folder: &Path, path: &str, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    if !Path::new(path).components().all(|step| matches!(step, Component::Normal(_))) {
        return Err(io::Error::new(ErrorKind::InvalidInput, format!("{path:?} leaves the skill's folder")));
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
