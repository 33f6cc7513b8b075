//! A home folder and a git repository, in which the program runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use skills_runtime::{Installer, Skill, SkillSet};
use tempfile::TempDir;

pub(crate) struct Machine(TempDir);

impl Machine {
    /// Has `home`, a repository `project` whose `src` is the working directory, and these further folders.
    pub(crate) fn with(folders: &[&str]) -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        for folder in ["home", "project/.git", "project/src"].iter().chain(folders) {
            fs::create_dir_all(machine.path(folder)).unwrap();
        }
        machine
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    /// Installs an older skill called `name`, as `owner` would have.
    pub(crate) fn install_older(&self, owner: &str, name: &str, folder: &str) {
        let skills = SkillSet::new([Skill::builder(name, "Older.").build().unwrap()]).unwrap();
        Installer::new(owner).install(&skills, self.path(folder)).unwrap();
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tally"));
        command.args(arguments.split(' ')).current_dir(self.path("project/src"));
        command.env_clear().env("HOME", self.path("home"));
        command
    }

    /// Stdout, stderr and the exit status, with paths from the machine's root.
    pub(crate) fn transcript(&self, command: &mut Command) -> String {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        format!(
            "{}exit {}\n",
            text.replace(self.path("").to_str().unwrap(), "/"),
            output.status.code().unwrap()
        )
    }

    /// The transcript of each command line in turn.
    pub(crate) fn run(&self, lines: &[&str]) -> String {
        let transcript = |line: &&str| format!("$ {line}\n{}", self.transcript(&mut self.command(line)));
        lines.iter().map(transcript).collect::<Vec<_>>().concat()
    }
}
