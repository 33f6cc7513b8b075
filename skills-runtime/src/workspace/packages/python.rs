//! A virtual environment with a skill's Python packages.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use skills_format::needs::Synced;

use super::installer::write;
use super::{Failure, Installer, Recipe};

pub(super) struct Packages<'a> {
    versions: &'a str,
    lines: &'a [String],
}

impl<'a> Packages<'a> {
    pub(super) fn of(synced: &'a Synced) -> Option<Self> {
        Some(Self { versions: synced.requires_python.as_deref()?, lines: &synced.python })
    }
}

impl Recipe for Packages<'_> {
    fn identity(&self) -> String {
        format!("python {}\n{}", self.versions, self.lines.join("\n"))
    }

    fn entry(&self, folder: &Path) -> PathBuf {
        folder.join(if cfg!(windows) { "venv/Scripts/python.exe" } else { "venv/bin/python" })
    }

    fn build(&self, folder: &Path, lock: &File) -> Result<(), Failure> {
        let uv = || Installer::uv(folder).map(|uv| uv.holding(lock));
        let versions = self.versions;
        uv()?.run(&["venv", "--no-project", "--python", versions, "venv"]).map_err(|failure| {
            Failure(format!("{failure}; `uv python install '{versions}'` installs such a Python"))
        })?;
        if self.lines.is_empty() {
            return Ok(());
        }
        write(&folder.join("locked.txt"), &self.lines.join("\n"))?;
        // To compile the packages, `uv` would start the new environment's Python, which runs their `.pth` files.
        let safely = ["--require-hashes", "--no-deps", "--no-build", "--no-compile-bytecode"];
        uv()?.run(&[&["pip", "install", "--python", "./venv", "-r", "locked.txt"][..], &safely].concat())?;
        compile(&self.entry(folder), &folder.join("venv/lib"));
        Ok(())
    }
}

/// Scripts cannot write to the environment, so they would compile each module at every start. A failure costs only that.
fn compile(python: &Path, packages: &Path) {
    // With `-S`, Python loads nothing of the packages.
    let options = ["-I", "-S", "-m", "compileall", "-qq", "-j0", "-x", r"site-packages.*[/\\]tests?[/\\]"];
    let _ = Command::new(python).args(options).arg(packages).stdin(Stdio::null()).output();
}
