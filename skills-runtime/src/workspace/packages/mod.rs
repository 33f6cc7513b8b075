//! The environments that hold skills' packages. Each is a folder, named by the hash of what is locked for it.
//!
//! It is built in its final place, since its files hold their own paths, and counts only once it has a marker.

mod installer;
mod npm;
mod python;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::{env, io};

use sha2::{Digest, Sha256};
use skills_format::needs::Synced;

pub use self::installer::{Failure, Installer};

/// Written last.
const MARKER: &str = "complete";

/// The folder of all environments.
#[derive(Debug, Clone)]
pub struct Environments {
    /// `None` for a user with no home.
    root: Option<PathBuf>,
}

/// Where a skill's packages are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Installed {
    /// The interpreter of a virtual environment.
    pub python: Option<PathBuf>,
    /// The folder of that name.
    pub node_modules: Option<PathBuf>,
    /// Whether some that are locked are not installed.
    pub is_partial: bool,
}

/// The packages of one language.
trait Recipe {
    /// All that decides what is installed.
    fn identity(&self) -> String;

    /// What a script uses of the environment in `folder`.
    fn entry(&self, folder: &Path) -> PathBuf;

    /// Fills the empty `folder`. Each program that it starts holds on to `lock`.
    fn build(&self, folder: &Path, lock: &File) -> Result<(), Failure>;
}

impl Environments {
    /// Those in the user's cache.
    pub fn in_cache() -> Self {
        let variable = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
        let cache = variable.map(PathBuf::from).filter(|cache| cache.is_absolute());
        let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
        Self { root: cache.map(|cache| cache.join("skills").join("environments")) }
    }

    pub(super) fn in_folder(folder: &Path) -> Self {
        Self { root: path::absolute(folder).ok() }
    }

    /// Makes the folder, and gives its path.
    ///
    /// # Errors
    /// If the folder cannot be made.
    pub fn make_root(&self) -> Result<&Path, Failure> {
        let root = self.root.as_deref();
        let root =
            root.ok_or_else(|| Failure("there is no folder for packages; set `XDG_CACHE_HOME`".to_owned()))?;
        fs::create_dir_all(root).map_err(|error| Failure::at(root, &error))?;
        Ok(root)
    }

    /// As much of `synced` as is installed.
    pub fn installed(&self, synced: &Synced) -> Installed {
        let find = |recipe: &dyn Recipe| finished(recipe, &folder(self.root.as_ref()?, recipe));
        let python = python::Packages::of(synced).map(|recipe| find(&recipe));
        let npm = npm::Packages::of(synced).map(|recipe| find(&recipe));
        let is_partial = python == Some(None) || npm == Some(None);
        Installed { python: python.flatten(), node_modules: npm.flatten(), is_partial }
    }

    /// Installs what is not installed yet. It waits for any other process that is installing the same.
    ///
    /// # Errors
    /// If an installer is missing or fails, as for a hash that differs.
    pub fn install(&self, synced: &Synced) -> Result<Installed, Failure> {
        let python = python::Packages::of(synced).map(|recipe| self.build(&recipe)).transpose();
        let npm = npm::Packages::of(synced).map(|recipe| self.build(&recipe)).transpose();
        Ok(Installed { python: python?, node_modules: npm?, is_partial: false })
    }

    fn build(&self, recipe: &dyn Recipe) -> Result<PathBuf, Failure> {
        let folder = folder(self.make_root()?, recipe);
        if let Some(entry) = finished(recipe, &folder) {
            return Ok(entry);
        }
        let at_folder = |error: io::Error| Failure::at(&folder, &error);
        let lock = File::options().read(true).append(true).create(true).open(folder.with_extension("lock"));
        let lock = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(at_folder)?;
        if let Some(entry) = finished(recipe, &folder) {
            return Ok(entry);
        }
        match fs::remove_dir_all(&folder) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(at_folder(error)),
            _ => fs::create_dir(&folder).map_err(at_folder)?,
        }
        let entry = recipe.entry(&folder);
        let mark = || fs::write(folder.join(MARKER), marker(&entry)?);
        let built = recipe.build(&folder, &lock).and_then(|()| mark().map_err(at_folder));
        if built.is_err() {
            // The disk may be full. Whatever stays has no marker.
            let _ = fs::remove_dir_all(&folder);
        }
        built.map(|()| entry)
    }
}

fn folder(root: &Path, recipe: &dyn Recipe) -> PathBuf {
    let identity = format!("{} {}\n{}", env::consts::OS, env::consts::ARCH, recipe.identity());
    root.join(hex::encode(&Sha256::digest(identity)[..16]))
}

/// The real path of `entry`. So an environment is made anew if it was moved, or its Python was replaced by another.
fn marker(entry: &Path) -> io::Result<String> {
    Ok(fs::canonicalize(entry)?.display().to_string())
}

fn finished(recipe: &dyn Recipe, folder: &Path) -> Option<PathBuf> {
    let entry = recipe.entry(folder);
    (fs::read_to_string(folder.join(MARKER)).ok()? == marker(&entry).ok()?).then_some(entry)
}
