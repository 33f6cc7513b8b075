//! Finds the programs that a skill's scripts would be run with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use skills_format::interpreter::{Interpreter, extension};
use skills_format::path;
use skills_runtime::{Resource, Skill, SkillSet};

use super::Lack;

/// Code in these folders is usually there to be read or copied, so it counts only if it is executable.
const NOT_RUN: [&str; 4] = ["assets", "examples", "references", "templates"];

/// The system's package for each common interpreter.
const PACKAGES: [(&str, &str); 8] = [
    ("bash", "bash"),
    ("node", "nodejs"),
    ("perl", "perl"),
    ("php", "php"),
    ("python", "python3"),
    ("python3", "python3"),
    ("ruby", "ruby"),
    ("zsh", "zsh"),
];

/// The folders with programs that both sandboxes can read.
const SYSTEM: [&str; 4] = ["/bin", "/sbin", "/usr", "/nix/store"];

pub(super) struct Interpreters {
    /// By extension.
    configured: BTreeMap<String, PathBuf>,
}

impl Interpreters {
    pub(super) fn new(configured: BTreeMap<String, PathBuf>) -> Self {
        Self { configured }
    }

    /// The Python that would run a `.py` file.
    pub(super) fn python(&self) -> Option<PathBuf> {
        find(&self.programs(&Resource::new("a.py", "")))
    }

    /// Each interpreter that `skill` lacks, with the first script that needs it.
    pub(super) fn missing(&self, skill: &Skill) -> Vec<Lack> {
        let mut needed = BTreeMap::new();
        for script in scripts(skill) {
            needed.entry(self.programs(script)).or_insert(script.path());
        }
        let missing = needed.into_iter().filter(|(programs, _)| find(programs).is_none());
        let lacks = missing.filter_map(|(programs, script)| {
            let program = programs.into_iter().next()?;
            let problem = format!("missing the interpreter `{program}`, for {script}");
            Some(Lack { problem, cure: install_command(path::file_name(&program)) })
        });
        lacks.collect()
    }

    /// A note for each interpreter that was found on `PATH`, but outside what a sandbox can read.
    ///
    /// `real_python` stands for whatever runs `.py` files, which may be a version manager's shim.
    pub(super) fn out_of_reach(&self, set: &SkillSet, real_python: Option<&Path>) -> BTreeSet<String> {
        let kinds =
            set.iter().flat_map(scripts).map(|script| (extension(script.path()), self.programs(script)));
        let unconfigured =
            kinds.filter(|(extension, _)| !extension.is_empty() && !self.configured.contains_key(extension));
        let notes = unconfigured.collect::<BTreeSet<_>>().into_iter().filter_map(|(extension, programs)| {
            let found = find(&programs).filter(|found| !SYSTEM.iter().any(|folder| found.starts_with(folder)))?;
            let program = real_python.filter(|_| extension == "py").unwrap_or(&found).display();
            Some(format!(
                "a sandbox uses `{program}` only if told to: pass `--interpreter {extension}={program}` to `serve`, \
                 or the same to `Scripts::interpreter`"
            ))
        });
        notes.collect()
    }

    fn programs(&self, script: &Resource) -> Vec<String> {
        if let Some(program) = self.configured.get(&extension(script.path())) {
            return vec![program.display().to_string()];
        }
        let interpreter = Interpreter::of(script.path(), script.bytes());
        interpreter.into_iter().flat_map(|found| found.programs).map(str::to_owned).collect()
    }
}

pub(super) fn uses_python(skill: &Skill) -> bool {
    scripts(skill).any(|script| extension(script.path()) == "py")
}

pub(super) fn install_command(program: &str) -> String {
    let Some((_, package)) = PACKAGES.iter().find(|(name, _)| *name == program) else {
        return format!("install `{program}`, and put it on PATH");
    };
    let managers = [("dnf", "sudo dnf install"), ("pacman", "sudo pacman -S"), ("brew", "brew install")];
    let manager = managers.iter().find(|(name, _)| which::which(name).is_ok());
    format!("{} {package}", manager.map_or("sudo apt install", |(_, command)| command))
}

fn scripts(skill: &Skill) -> impl Iterator<Item = &Resource> {
    let is_run = |file: &&Resource| {
        file.is_executable() || !NOT_RUN.iter().any(|folder| path::below(folder, file.path()).is_some())
    };
    skill.resources().filter(is_run).filter(|file| Interpreter::of(file.path(), file.bytes()).is_some())
}

fn find(programs: &[String]) -> Option<PathBuf> {
    programs.iter().find_map(|program| which::which(program).ok())
}
