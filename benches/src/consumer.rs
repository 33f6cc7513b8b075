//! Packages of the kind that users write, on this library or on a peer. Their code is in `consumers/`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::places;
use crate::process::{self, Run};
use crate::tree::Tree;

/// A program, with `{skills}` for its tree and `{repository}` for ours.
pub(crate) struct Template {
    name: &'static str,
    dependencies: &'static str,
    main: &'static str,
}

pub(crate) const OURS: Template = Template {
    name: "ours",
    dependencies: "skills-runtime.path = '{repository}/skills-runtime'",
    main: include_str!("../consumers/ours.rs"),
};
pub(crate) const INCLUDE_DIR: Template = Template {
    name: "include-dir",
    dependencies: "include_dir = '=0.7.4'",
    main: include_str!("../consumers/include_dir.rs"),
};
pub(crate) const INCLUDE_DIR_PARSED: Template = Template {
    name: "include-dir-parsed",
    dependencies: "include_dir = '=0.7.4'\nserde = { version = '1', features = ['derive'] }\nyaml_serde = '0.10'",
    main: include_str!("../consumers/include_dir_parsed.rs"),
};
pub(crate) const RUST_EMBED: Template = Template {
    name: "rust-embed",
    dependencies: "rust-embed = '=8.14.0'",
    main: include_str!("../consumers/rust_embed.rs"),
};
pub(crate) const MCP: Template = Template {
    name: "mcp",
    dependencies: "skills-mcp.path = '{repository}/integrations/skills-mcp'\n\
                   skills-runtime.path = '{repository}/skills-runtime'\n\
                   tokio = { version = '1', features = ['macros', 'rt-multi-thread'] }",
    main: include_str!("../consumers/mcp.rs"),
};
pub(crate) const EMPTY: Template = Template { name: "empty", dependencies: "", main: "fn main() {}\n" };

/// A package in a workspace of its own, so that it has Cargo's default profiles.
pub(crate) struct Consumer {
    name: String,
    folder: PathBuf,
    main: String,
}

impl Consumer {
    /// Writes the package and downloads its dependencies.
    pub(crate) fn new(template: &Template, tree: &Tree) -> Result<Self> {
        let fill = |text: &str| {
            text.replace("{skills}", &tree.root.to_string_lossy())
                .replace("{repository}", &places::repository().to_string_lossy())
        };
        let name = format!("{}-{}-skills", template.name, tree.skills);
        let folder = places::scratch("consumers").join(&name);
        let manifest = format!(
            "[workspace]\n\n[package]\nname = '{name}'\nedition = '2024'\n\n[dependencies]\n{}\n",
            fill(template.dependencies)
        );
        places::write(&folder.join("Cargo.toml"), manifest)?;
        // Every tool that embeds a folder needs this to notice a new file.
        let build_script = fill("fn main() {\n    println!(\"cargo::rerun-if-changed={skills}\");\n}\n");
        places::write(&folder.join("build.rs"), build_script)?;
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
