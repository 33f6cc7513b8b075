//! Moves things out of a project. Nothing is deleted, since the user may have made it while a script ran.

use std::path::{Path, PathBuf};
use std::{fs, io};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use uuid::Uuid;

use super::Project;
use crate::wording::quoted;
use crate::workspace::local::permissions::{self, create_private};

pub(super) struct SetAside<'a> {
    project: &'a Project,
    id: String,
    is_made: bool,
}

impl<'a> SetAside<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        Self { project, id: Uuid::new_v4().simple().to_string().split_off(20), is_made: false }
    }

    /// Moves `path` away, and says where it is now.
    pub(super) fn take(&mut self, path: &Path) -> String {
        let name = quoted(&self.project.relative(path));
        // A rename in place comes first: it takes effect at once, and works even if the other disk is full.
        let harmless = path.with_added_extension(format!("set-aside-{}", self.id));
        path.parent().inspect(|folder| unlock(folder));
        if let Err(error) = fs::rename(path, &harmless) {
            return format!(
                "{name} is protected, but could not be moved ({error}). Tell the user to check it."
            );
        }
        let place = self.move_out(&harmless, path).unwrap_or(harmless);
        format!("{name} is protected, so it was moved to {}.", quoted(&place.to_string_lossy()))
    }

    fn move_out(&mut self, from: &Path, original: &Path) -> io::Result<PathBuf> {
        let folder = self.project.elsewhere.join(format!("skills-set-aside-{}", self.id));
        if !self.is_made {
            create_private(&folder)?;
            self.is_made = true;
        }
        let to = folder.join(original.strip_prefix(&self.project.root).map_err(io::Error::other)?);
        fs::create_dir_all(to.parent().unwrap_or(&folder))?;
        if fs::rename(from, &to).is_err() {
            copy(from, &to)?;
            // The copy is whole, so that is the place to name even if some of this stays.
            let _ = fs::remove_file(from).or_else(|_| fs::remove_dir_all(from));
        }
        Ok(to)
    }
}

/// Follows no link, and passes over pipes and sockets.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut pending = vec![(from.to_owned(), to.to_owned())];
    while let Some((from, to)) = pending.pop() {
        let kind = from.symlink_metadata()?.file_type();
        if kind.is_symlink() {
            symlink(&fs::read_link(from)?, &to)?;
        } else if kind.is_file() {
            fs::copy(from, to)?;
        } else if kind.is_dir() {
            unlock(&from);
            fs::create_dir(&to)?;
            for entry in fs::read_dir(from)? {
                let entry = entry?;
                pending.push((entry.path(), to.join(entry.file_name())));
            }
        }
    }
    Ok(())
}

/// Gives the owner full access to `folder`, if this process can.
pub(super) fn unlock(folder: &Path) {
    let Some((parent, name)) = folder.parent().zip(folder.file_name()) else { return };
    let _ = Dir::open_ambient_dir(parent, ambient_authority())
        .and_then(|parent| permissions::unlock(&parent, name));
}

#[cfg(unix)]
pub(super) fn symlink(text: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(text, path)
}

#[cfg(not(unix))]
pub(super) fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
