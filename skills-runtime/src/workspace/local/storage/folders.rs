//! Makes the folders that every call relies on, whatever an earlier call has done to them.

use std::io;

use cap_std::fs::Dir;
use skills_format::path;
use uuid::Uuid;

use super::{GRANTED_FILES, Storage, granted_path};
use crate::workspace::layout::{FOLDERS, HOME, OUTPUTS, SKILLS, TEMPORARY, UPLOADS};
use crate::workspace::local::permissions::unlock;

impl Storage {
    /// Makes those of the workspace's own folders that are missing, and unlocks the others.
    pub(in super::super) fn make_folders(&self) -> io::Result<()> {
        let root = self.root()?;
        for folder in FOLDERS {
            // A link or a file in the place of these two may be the user's work, so it is left alone.
            if ![UPLOADS, OUTPUTS].contains(&folder)
                || !root.symlink_metadata(folder).is_ok_and(|it| !it.is_dir())
            {
                make_folder(&root, folder)?;
            }
        }
        let top = self.top()?;
        make_folder(&top, TEMPORARY)?;
        for skill in &self.layout.granted {
            make_folder(&root, &path::join(SKILLS, skill))?;
            for part in [GRANTED_FILES, HOME, TEMPORARY] {
                make_folder(&top, &granted_path(skill, part))?;
            }
        }
        Ok(())
    }
}

/// Ensures that `path` is a real folder which its owner can use. A link or a file that is there is moved aside.
pub(in super::super) fn make_folder(dir: &Dir, path: &str) -> io::Result<()> {
    match dir.symlink_metadata(path) {
        Ok(found) if found.is_dir() => return unlock(dir, path),
        Ok(_) => dir.rename(path, dir, format!("{path}.{}", Uuid::new_v4().simple()))?,
        Err(_) => {}
    }
    dir.create_dir_all(path)
}
