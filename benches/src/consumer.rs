//! Writes and builds a package of the kind that users write.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::places;
use crate::process::{self, Run};
use crate::templates::{BuildScript, Template};
use crate::tree::Tree;

/// A package in a workspace of its own, so that it has Cargo's default profiles.
pub(crate) struct Consumer {
    name: String,
    folder: PathBuf,
    main: String,
}

impl Consumer {
    /// Writes the package and downloads its dependencies.
    pub(crate) fn new(template: &Template, tree: &Tree) -> Result<Self> {
        let below_trees = tree.root.strip_prefix(places::scratch("trees"))?;
        let fill = |text: &str| {
            text.replace("{skills}", &tree.root.to_string_lossy())
                .replace("{tree}", &below_trees.to_string_lossy())
                .replace("{repository}", &places::repository().to_string_lossy())
        };
        let name = format!("{}-{}-skills", template.name, tree.skills);
        let folder = places::scratch("consumers").join(&name);
        let (dependencies, BuildScript { dependency, statement }) =
            (template.dependencies.join("\n"), &template.build_script);
        let manifest = format!(
            "[workspace]\n\n[package]\nname = '{name}'\nedition = '2024'\n\n\
             [dependencies]\n{dependencies}\n\n[build-dependencies]\n{dependency}\n"
        );
        places::write(&folder.join("Cargo.toml"), fill(&manifest))?;
        places::write(&folder.join("build.rs"), fill(&format!("fn main() {{\n    {statement}\n}}\n")))?;
        fs::copy(places::repository().join("Cargo.lock"), folder.join("Cargo.lock"))?;

        let consumer = Self { name, folder, main: fill(template.main) };
        consumer.edit(0)?;
        process::run(cargo(&consumer.folder).arg("fetch"))?;
        Ok(consumer)
    }

    /// Changes a constant in the program, differently for each `revision`.
    pub(crate) fn edit(&self, revision: usize) -> Result<()> {
        let main = self.main.replace("ExitCode::from(1)", &format!("ExitCode::from({})", revision + 1));
        Ok(places::write(&self.folder.join("src/main.rs"), main)?)
    }

    /// A debug build, on top of the last.
    pub(crate) fn build(&self) -> Result<Run> {
        process::run(cargo(&self.folder).args(["build", "--frozen"]))
    }

    /// A debug build from nothing.
    pub(crate) fn build_cold(&self) -> Result<Run> {
        let target = self.folder.join("target");
        places::clear(&target)?;
        // Cargo compiles a path dependency incrementally, and one from a registry not.
        let mut command = cargo(&self.folder);
        process::run(
            command.args(["build", "--frozen", "--target-dir"]).arg(target).env("CARGO_INCREMENTAL", "0"),
        )
    }

    pub(crate) fn release(&self) -> Result<PathBuf> {
        release(&self.folder, &self.name)
    }
}

/// Builds a package of the workspace in `folder`, and gives its program.
pub(crate) fn release(folder: &Path, package: &str) -> Result<PathBuf> {
    process::run(cargo(folder).args(["build", "--release", "--package", package]))?;
    Ok(places::scratch("build/release").join(package))
}

/// Cargo with no compiler cache and no extra flags, whatever this machine's settings are.
fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.arg("--quiet").current_dir(folder).env("CARGO_TARGET_DIR", places::scratch("build"));
    command.envs([("RUSTC_WRAPPER", ""), ("RUSTFLAGS", "")]).env_remove("CARGO_INCREMENTAL");
    for (key, _) in env::vars_os().filter(|(key, _)| key.to_string_lossy().starts_with("CARGO_PROFILE_")) {
        command.env_remove(key);
    }
    command
}
