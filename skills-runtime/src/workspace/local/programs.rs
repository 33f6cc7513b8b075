//! Finds interpreters, among the folders that a script can read.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use crate::Scripts;
use crate::wording::quoted;
use crate::workspace::SetupError;

pub(super) struct Programs {
    search_path: OsString,
    /// The real paths of what the sandbox can read. `None` without one.
    readable: Option<Vec<PathBuf>>,
}

impl Programs {
    pub(super) fn new(scripts: &Scripts, readable: Option<Vec<PathBuf>>) -> Result<Self, SetupError> {
        let mut programs = Self { search_path: OsString::new(), readable };
        let rest = scripts.env.get("PATH").map(OsString::from).or_else(|| env::var_os("PATH"));
        // An MCP client may start its server with no environment at all.
        let rest = rest.unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
        let rest: Vec<PathBuf> = env::split_paths(&rest).collect();
        let mut first: Vec<&Path> =
            scripts.interpreters.values().filter_map(|program| program.parent()).collect();
        // Folders that are not on `PATH` go first, so that a virtual environment's Python precedes the system's.
        first.sort_by_key(|&folder| rest.iter().position(|known| known == folder));
        let folders = first.into_iter().chain(rest.iter().map(PathBuf::as_path));
        let usable = folders.filter(|folder| folder.is_absolute() && programs.can_read(folder));
        programs.search_path = env::join_paths(usable)
            .map_err(|error| SetupError::Invalid(format!("`PATH` cannot be made: {error}")))?;
        Ok(programs)
    }

    pub(super) fn search_path(&self) -> &OsStr {
        &self.search_path
    }

    /// The first of `names` that a script in the workspace at `root` could run.
    pub(super) fn find(&self, names: &[String], root: &str) -> io::Result<PathBuf> {
        let found = names.iter().flat_map(|name| which::which_in_all(name, Some(&self.search_path), root));
        found.flatten().find(|path| path.starts_with(root) || self.can_read(path)).ok_or_else(|| {
            let name = quoted(names.first().map_or("", String::as_str));
            let or_hidden = if self.readable.is_some() { " where the sandbox can read it" } else { "" };
            io::Error::new(
                io::ErrorKind::NotFound,
                format!("the interpreter {name} is not installed{or_hidden}"),
            )
        })
    }

    fn can_read(&self, path: &Path) -> bool {
        self.readable.as_ref().is_none_or(|readable| {
            fs::canonicalize(path).is_ok_and(|real| readable.iter().any(|folder| real.starts_with(folder)))
        })
    }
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

/// The real paths of what `program` needs to start: its virtual environment, and the installation behind that.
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
    parts.filter_map(|part| fs::canonicalize(part).ok()).chain([real.clone()]).collect()
}
