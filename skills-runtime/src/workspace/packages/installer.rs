//! Runs `uv` and `npm`, so that they run no package's code.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// How much of an installer's complaint is kept.
const KEPT_CHARS: usize = 800;

/// A call of `uv` or `npm`. The user's own settings, such as an index, apply.
#[derive(Debug)]
pub struct Installer {
    name: &'static str,
    command: Command,
}

/// Why packages could not be chosen or installed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub(super) String);

#[expect(clippy::missing_errors_doc, reason = "not public API")]
impl Installer {
    /// `uv`, working in `folder`.
    pub fn uv(folder: &Path) -> Result<Self, Failure> {
        let mut uv = Self::new("uv", "pipx install uv", folder)?;
        uv.command.args(["--quiet", "--color=never", "--no-python-downloads"]);
        Ok(uv)
    }

    /// `npm`, working in `folder`.
    pub fn npm(folder: &Path) -> Result<Self, Failure> {
        let cure = if cfg!(target_os = "linux") { "sudo apt install npm" } else { "brew install node" };
        let mut npm =
            Self::new("npm", if cfg!(windows) { "winget install OpenJS.NodeJS" } else { cure }, folder)?;
        npm.command.args(["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]);
        npm.command.args(["--loglevel=error", "--no-color"]);
        // To fetch a repository, npm would run its build. With no git, it fails instead.
        npm.command.args(["--git=git-dependencies-are-not-installed", "--prefix"]).arg(folder);
        Ok(npm)
    }

    fn new(name: &'static str, cure: &str, folder: &Path) -> Result<Self, Failure> {
        let missing = |_| Failure(format!("`{name}` is not on PATH; install it, as with `{cure}`"));
        let mut command = Command::new(which::which(name).map_err(missing)?);
        command.current_dir(folder).stdin(Stdio::null());
        Ok(Self { name, command })
    }

    /// Has the installer keep the `lock`, in case it outlives this process.
    pub(super) fn holding(mut self, lock: &File) -> Self {
        self.command.stdin(lock.try_clone().map_or_else(|_| Stdio::null(), Stdio::from));
        self
    }

    /// Runs it to its end.
    pub fn run(mut self, args: &[&str]) -> Result<(), Failure> {
        let name = self.name;
        let output = self.command.args(args).output();
        let output = output.map_err(|error| Failure(format!("`{name}` cannot be started: {error}")))?;
        if output.status.success() {
            return Ok(());
        }
        let complaint = String::from_utf8_lossy(&output.stderr).replace("npm error", "");
        let words = complaint.split_whitespace().collect::<Vec<_>>().join(" ");
        let kept: String = words.trim_start_matches("error: ").chars().take(KEPT_CHARS).collect();
        Err(Failure(format!("`{name}` failed: {kept}")))
    }
}

impl Failure {
    pub(super) fn at(path: &Path, error: &io::Error) -> Self {
        Self(format!("`{}`: {error}", path.display()))
    }
}

pub(super) fn write(file: &Path, text: &str) -> Result<(), Failure> {
    fs::write(file, text).map_err(|error| Failure::at(file, &error))
}
