//! What confines a program on this machine. To add a sandbox, implement [`Sandbox`] and name it in [`new`].

#[cfg(target_os = "linux")]
mod bubblewrap;
#[cfg(target_os = "linux")]
mod hint;
#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg(target_os = "linux")]
mod system;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(target_os = "linux")]
pub(in crate::workspace) use self::bubblewrap::Options;
use super::process::Ending;
use super::storage::Storage;
use crate::workspace::options::Mode;
use crate::{BuildError, Grant, Invocation};

pub(super) trait Sandbox: Send + Sync {
    /// Fails, with the cause and its cure, unless this system enforces the sandbox.
    fn probe(&self) -> Result<(), String>;

    /// The command that starts `launch` confined, or fails to start it. It sets `HOME` and `TMPDIR` for a caller that
    /// has its own, and keeps every process that the program starts among its descendants.
    fn command(&self, launch: &Launch<'_>, storage: &Storage) -> io::Result<Command>;

    /// Whether a program can read `path`, which is outside its workspace.
    fn can_read(&self, path: &Path) -> bool;

    /// Guesses which setting would have helped a program that wrote this stdout and stderr, and then failed.
    fn hint(&self, output: &[String; 2]) -> Option<String>;

    /// Whether `folder` is of use on a program's `PATH`.
    fn can_search(&self, folder: &Path) -> bool {
        self.can_read(folder)
    }

    /// Where programs find their workspace, if that is not at its path on the host.
    fn mount_point(&self) -> Option<&'static str> {
        None
    }

    /// How to end every process of a [`command`](Self::command).
    fn ending(&self) -> Ending;
}

/// The sandbox that `mode` asks for, if any. `workspaces` is the folder that holds every session's workspace.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn new(
    mode: &Mode,
    grant: &Grant,
    workspaces: &Path,
) -> Result<Option<Box<dyn Sandbox>>, BuildError> {
    match mode {
        Mode::Unconfined | Mode::Remote(_) => Ok(None),
        #[cfg(target_os = "linux")]
        Mode::Sandboxed | Mode::Isolated => {
            Ok(Some(Box::new(bubblewrap::Bubblewrap::new(grant, workspaces)?)))
        }
        #[cfg(target_os = "linux")]
        Mode::Landlock => Ok(Some(Box::new(landlock::Landlock::new(&grant.access, workspaces)?))),
        #[cfg(not(target_os = "linux"))]
        _ => Err(BuildError::SandboxUnavailable(format!(
            "it takes Linux, and this is {}",
            std::env::consts::OS
        ))),
    }
}

/// A program that is about to start. Its paths are as the program will see them.
pub(super) struct Launch<'a> {
    pub(super) invocation: &'a Invocation,
    pub(super) program: PathBuf,
    /// The invocation's variables, and those that this machine adds.
    pub(super) env: Vec<(OsString, OsString)>,
    /// False in a full workspace, where each call would otherwise add some more before it is ended.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a sandbox reads it"))]
    pub(super) may_write: bool,
}

impl Launch<'_> {
    /// The command that starts it unconfined.
    pub(super) fn command(&self) -> Command {
        let (mut command, Invocation { args, folder, .. }) = (Command::new(&self.program), self.invocation);
        command.args(args).current_dir(folder).env_clear().envs(self.env.iter().cloned());
        command
    }
}
