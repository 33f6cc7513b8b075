//! A program that is about to start, and what a sandbox makes of it.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::storage::Storage;
use crate::workspace::backend::Caller;

/// Its paths are as the program will see them.
pub(super) struct Launch {
    pub(super) program: PathBuf,
    pub(super) args: Vec<String>,
    pub(super) folder: String,
    pub(super) env: Vec<(OsString, OsString)>,
}

impl Launch {
    /// The command that starts it unconfined.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(&self.folder).env_clear().envs(self.env.iter().cloned());
        command
    }
}

pub(super) trait Sandbox: Send + Sync {
    /// Fails, with the cause and its cure, unless this system enforces the sandbox.
    fn probe(&self) -> Result<(), String>;

    /// The real paths of all that a program can read outside its workspace.
    fn readable(&self) -> Vec<PathBuf>;

    /// The command that starts `launch` confined, or fails to start it.
    fn command(&self, launch: &Launch, storage: &Storage, caller: &Caller) -> io::Result<Command>;
}
