//! The user's own folder, in which scripts work.
//!
//! Before each program the project is surveyed, and the sandbox mounts what is protected read-only. A name that does
//! not exist cannot be mounted, so a second survey afterwards finds any that the program has made. Only one call works
//! in a project at a time, so that no script can change it between a survey and its use.

mod files;
mod names;
mod secrets;
mod set_aside;
mod survey;
mod visit;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, iter};

use tokio::sync::{Mutex, OwnedMutexGuard};

#[cfg(target_os = "linux")]
pub(super) use self::secrets::Cover;
pub(in crate::workspace) use self::visit::{Changes, Visit};
use super::environment::installation_of;
use super::real;
use crate::{BuildError, Scripts};

/// How many links in a row are followed, as by Linux.
const MAX_LINKS: usize = 40;

pub(in crate::workspace) struct Project {
    /// Its real path, which is also where scripts find it.
    pub(super) root: PathBuf,
    /// What is protected by its place: the skills, this program, and what scripts were only to read or run.
    fixed: Vec<PathBuf>,
    /// The folder in which to put what is moved out of the project.
    elsewhere: PathBuf,
    queue: Arc<Mutex<()>>,
}

/// Keeps other calls out of the project, those of other servers too, until it is dropped.
pub(in crate::workspace) struct Lock {
    _folder: Option<File>,
    _queue: OwnedMutexGuard<()>,
}

impl Project {
    pub(in crate::workspace) fn new(folder: &Path, scripts: &Scripts) -> Result<Self, BuildError> {
        let root = real(folder)?;
        let refuse = |reason| {
            BuildError::InvalidScripts(format!("`{}` cannot be the project: {reason}", root.display()))
        };
        if !root.is_dir() || root.to_str().is_none() {
            return Err(refuse("it must be a folder whose path is UTF-8"));
        }
        if env::home_dir().and_then(|home| real(&home).ok()).is_some_and(|home| home.starts_with(&root)) {
            return Err(refuse("it holds your home folder, with your keys and your shell's settings"));
        }
        let mut given = Vec::from_iter(env::current_exe());
        for grant in iter::once(&scripts.grants.common).chain(scripts.grants.by_skill.values()) {
            given.extend(grant.access.read.iter().cloned());
            let programs =
                grant.interpreters.values().filter_map(|program| std::path::absolute(program).ok());
            given.extend(programs.flat_map(|program| installation_of(&program)));
        }
        let given = given
            .iter()
            .filter_map(|path| real(path).ok())
            .filter(|path| path.starts_with(&root) && *path != root);
        let fixed = names::SKILL_FOLDERS.iter().map(|folder| root.join(folder)).chain(given).collect();
        let elsewhere = real(&scripts.parent.clone().unwrap_or_else(env::temp_dir))?;
        Ok(Self { root, fixed, elsewhere, queue: Arc::default() })
    }

    pub(in crate::workspace) fn root(&self) -> &str {
        self.root.to_str().unwrap_or_default()
    }

    pub(in crate::workspace) async fn lock(&self) -> Lock {
        let queue = Arc::clone(&self.queue).lock_owned().await;
        let folder = File::open(&self.root).ok();
        // A file system without locks gives another error, and then only this server's calls take turns.
        while folder.as_ref().is_some_and(|folder| matches!(folder.try_lock(), Err(TryLockError::WouldBlock)))
        {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Lock { _folder: folder, _queue: queue }
    }

    /// `path` from the root, to show or to match.
    fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// Where `path` leads, whether or not anything is there. `None` if that is outside the project.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        destination(path, MAX_LINKS).filter(|real| real.starts_with(&self.root))
    }
}

fn destination(path: &Path, links: usize) -> Option<PathBuf> {
    let (mut real, rest) = path
        .ancestors()
        .find_map(|start| Some((fs::canonicalize(start).ok()?, path.strip_prefix(start).ok()?)))?;
    let mut names = rest.iter();
    // Only the first name that cannot be followed can be a broken link, since nothing exists below it.
    let Some(first) = names.next() else { return Some(real) };
    if let Ok(text) = fs::read_link(real.join(first)) {
        real.push(text);
        real.extend(names);
        return destination(&real, links.checked_sub(1)?);
    }
    rest.iter().all(|name| name != "..").then(|| real.join(rest))
}
