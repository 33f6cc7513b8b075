//! Finds interpreters, among the folders that a script can read.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use super::storage::Storage;
use crate::Grant;
use crate::wording::quoted;
use crate::workspace::SetupError;

/// An MCP client may start its server with no environment at all.
pub(super) const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) struct Programs {
    search_path: OsString,
    /// The real paths of what the sandbox can read. `None` without one.
    readable: Option<Vec<PathBuf>>,
}

impl Programs {
    /// Of the `folders`, `PATH` keeps those that can be read, and those that are `mounted_in`.
    pub(super) fn new(
        folders: Vec<PathBuf>,
        mounted_in: &[&Path],
        readable: Option<Vec<PathBuf>>,
    ) -> Result<Self, SetupError> {
        let mut programs = Self { search_path: OsString::new(), readable };
        programs.search_path = env::join_paths(
            folders.into_iter().filter(|folder| mounted_in.contains(&&**folder) || programs.can_read(folder)),
        )
        .map_err(|error| SetupError::Invalid(format!("`PATH` cannot be made: {error}")))?;
        Ok(programs)
    }

    pub(super) fn search_path(&self) -> &OsStr {
        &self.search_path
    }

    /// The first of `names` that a script in this workspace could run, by the path under which it sees it.
    pub(super) fn find(&self, names: &[String], storage: &Storage) -> io::Result<PathBuf> {
        let (host_root, root) = (storage.host_root(), Path::new(storage.visible_root()));
        if let [script] = names
            && Path::new(script).starts_with(root)
        {
            return Ok(script.into());
        }
        let found =
            names.iter().flat_map(|name| which::which_in_all(name, Some(&self.search_path), host_root));
        let visible = |path: PathBuf| match path.strip_prefix(host_root) {
            Ok(inside) => Some(root.join(inside)),
            Err(_) => self.can_read(&path).then_some(path),
        };
        found.flatten().find_map(visible).ok_or_else(|| self.missing(names))
    }

    pub(super) fn can_read(&self, path: &Path) -> bool {
        self.readable.as_ref().is_none_or(|readable| {
            fs::canonicalize(path).is_ok_and(|real| readable.iter().any(|folder| real.starts_with(folder)))
        })
    }

    fn missing(&self, names: &[String]) -> io::Error {
        let name = quoted(names.first().map_or("", String::as_str));
        let or_hidden = if self.readable.is_some() { " where the sandbox can read it" } else { "" };
        io::Error::new(io::ErrorKind::NotFound, format!("the interpreter {name} is not installed{or_hidden}"))
    }
}

/// The folders in which to look for programs, in order, whether or not a sandbox can read them.
pub(super) fn search_folders(grant: &Grant) -> Vec<PathBuf> {
    let rest = grant.env.get("PATH").map(OsString::from).or_else(|| env::var_os("PATH"));
    let rest: Vec<PathBuf> = env::split_paths(&rest.unwrap_or_else(|| DEFAULT_PATH.into())).collect();
    let mut first: Vec<&Path> = grant.interpreters.values().filter_map(|program| program.parent()).collect();
    // Folders that are not on `PATH` go first, so that a virtual environment's Python precedes the system's.
    first.sort_by_key(|&folder| rest.iter().position(|known| known == folder));
    first.into_iter().map(Path::to_owned).chain(rest).filter(|folder| folder.is_absolute()).collect()
}

/// Makes a relative path independent of where a script starts. A bare name is left for the search path.
///
/// Links stay as they are: a virtual environment's `python` is one, and knows its home by its own path.
pub(in super::super) fn anchor(program: &mut PathBuf) {
    if program.components().count() > 1
        && let Ok(absolute) = path::absolute(&program)
    {
        *program = absolute;
    }
}

/// What `program` needs to start: its virtual environment, and the installation behind that.
pub(super) fn installation_of(program: &Path) -> Vec<PathBuf> {
    let Some(real) = fs::canonicalize(program).ok().filter(|_| program.is_absolute()) else {
        return Vec::new();
    };
    let prefixes = [program, &real].into_iter().filter_map(|program| {
        program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent)
    });
    // Not the whole prefix, which may be a home folder.
    let parts =
        prefixes.flat_map(|prefix| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
    parts.filter(|part| part.exists()).chain([real.clone()]).collect()
}
