//! What programs run in: a sandbox, and a `PATH` of the folders that it can read.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::sandbox::{self, Launch, Sandbox};
use super::storage::Storage;
use crate::wording::quoted;
use crate::workspace::options::Mode;
use crate::{BuildError, Grant, Invocation};

/// An MCP client may start its server with no environment at all.
pub(super) const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// There is one for each skill with a grant, and one for all other programs.
pub(in super::super) struct Environment {
    pub(super) sandbox: Option<Box<dyn Sandbox>>,
    pub(super) search_path: OsString,
}

impl Environment {
    /// `workspaces` is the folder that holds every session's workspace.
    pub(super) fn new(mode: &Mode, grant: &Grant, workspaces: &Path) -> Result<Self, BuildError> {
        let mut grant = grant.clone();
        grant.access.read.extend(grant.interpreters.values().flat_map(|program| installation_of(program)));
        let sandbox = sandbox::new(mode, &grant, workspaces)?;
        let mut folders = search_folders(&grant);
        folders.retain(|folder| sandbox.as_ref().is_none_or(|sandbox| sandbox.can_search(folder)));
        let search_path = env::join_paths(folders)
            .map_err(|error| BuildError::InvalidScripts(format!("`PATH` cannot be made: {error}")))?;
        Ok(Self { sandbox, search_path })
    }

    /// The command that starts `invocation`, and the path of the program that it runs.
    pub(super) fn command(
        &self,
        invocation: &Invocation,
        storage: &Storage,
        may_write: bool,
    ) -> io::Result<(Command, PathBuf)> {
        let programs = invocation.programs();
        let program = self.find(programs, storage).ok_or_else(|| self.not_installed(programs))?;
        let mut env: Vec<_> = invocation.env().map(|(key, value)| (key.into(), value.into())).collect();
        env.push(("PATH".into(), self.search_path.clone()));
        // Few programs start on Windows without it.
        if let Some(root) = env::var_os("SystemRoot").filter(|_| cfg!(windows)) {
            env.push(("SystemRoot".into(), root));
        }
        let launch = Launch { invocation, program, env, may_write };
        let command = match &self.sandbox {
            Some(sandbox) => sandbox.command(&launch, storage)?,
            None => launch.command(),
        };
        Ok((command, launch.program))
    }

    /// The first of `names` that a script in this workspace could run, by the path under which it sees it.
    fn find(&self, names: &[String], storage: &Storage) -> Option<PathBuf> {
        let (host_root, root) = (storage.host_root(), Path::new(storage.visible_root()));
        if let [script] = names
            && Path::new(script).starts_with(root)
        {
            return Some(script.into());
        }
        let found =
            names.iter().flat_map(|name| which::which_in_all(name, Some(&self.search_path), host_root));
        found.flatten().find_map(|path| match path.strip_prefix(host_root) {
            Ok(inside) => Some(root.join(inside)),
            Err(_) => self.sandbox.as_ref().is_none_or(|sandbox| sandbox.can_read(&path)).then_some(path),
        })
    }

    fn not_installed(&self, names: &[String]) -> io::Error {
        let name = quoted(names.first().map_or("", String::as_str));
        let or_hidden = if self.sandbox.is_some() { " where the sandbox can read it" } else { "" };
        io::Error::new(ErrorKind::NotFound, format!("the interpreter {name} is not installed{or_hidden}"))
    }

    /// Guesses which setting would have let `invocation` succeed, if it may be the sandbox that made it fail.
    ///
    /// `error` is why the program did not start, or `None` if it ran and failed.
    pub(super) fn hint(&self, invocation: &Invocation, error: Option<ErrorKind>) -> Option<String> {
        let sandbox = self.sandbox.as_ref()?;
        match error {
            None => sandbox.hint(&invocation.capture.streams().texts()),
            Some(ErrorKind::NotFound) => {
                let hidden = invocation.programs.iter().find_map(|name| which::which(name).ok())?;
                Some(format!(
                    "`interpreter(.., \"{}\")`, or `allow_read` for its installation",
                    hidden.display()
                ))
            }
            Some(_) => None,
        }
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
    // Not the whole prefix, which may be a home folder. Conda's Node does not start if its `openssl.cnf` is refused.
    let names = ["bin", "lib", "lib64", "pyvenv.cfg", "ssl/openssl.cnf", "ssl/cacert.pem"];
    let parts = prefixes.flat_map(|prefix| names.map(|name| prefix.join(name)));
    parts.filter(|part| part.exists()).chain([real.clone()]).collect()
}
