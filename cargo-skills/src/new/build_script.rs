//! The `build.rs` that packs a tree of skills.

use std::fs;
use std::path::{self, Component, MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::Item;

use super::manifest::{FILE_NAME, Manifest};
use crate::output;

/// A crate's build script, which may not exist yet, and what it needs to pack a tree.
#[derive(Debug)]
pub(super) struct BuildScript {
    file: PathBuf,
    call: String,
    /// The crate's manifest with the dependency added, if it lacked that.
    manifest: Option<Manifest>,
}

impl BuildScript {
    /// The script of the crate that holds the tree `root`.
    pub(super) fn packing(root: &Path) -> Result<Self> {
        let tree = without_dots(&path::absolute(root)?);
        let package =
            tree.ancestors().find(|folder| folder.join(FILE_NAME).is_file()).with_context(|| {
                format!(
                    "`--build-script` needs a crate, but there is no `{FILE_NAME}` above `{}`",
                    root.display()
                )
            })?;
        ensure!(
            package != tree,
            "tracking a crate's own folder would rebuild it every time; choose another `--in`"
        );
        let packed = tree.strip_prefix(package)?.to_str().context("the path is not UTF-8")?;
        let manifest = Manifest::read(package)?;
        Ok(Self {
            file: package.join(script_name(&manifest)?),
            call: format!("pack({:?})", packed.replace(MAIN_SEPARATOR, "/")),
            manifest: manifest.with_build_dependency()?,
        })
    }

    /// Adds the dependency. Creates the script or, if there is one, says what it lacks.
    pub(super) fn add(&self) -> Result<()> {
        if let Some(manifest) = &self.manifest {
            manifest.save()?;
        }
        let statement = format!("skills_build::{};", self.call);
        match fs::read_to_string(&self.file) {
            Ok(script) if script.contains(&self.call) => {}
            Ok(_) => {
                output::note(&format!("`{}` exists; add to its `main`: {statement}", self.file.display()));
            }
            Err(_) => {
                let purpose = "//! Checks and packs the skills whenever they change.";
                super::create(&self.file, &format!("{purpose}\n\nfn main() {{\n    {statement}\n}}\n"))?;
            }
        }
        Ok(())
    }
}

/// Where `manifest` has Cargo look for the build script.
fn script_name(manifest: &Manifest) -> Result<&str> {
    let shown = manifest.file.display();
    let package = manifest.document.get("package").with_context(|| {
        format!("`{shown}` has no package; give a folder inside one of its crates with `--in`")
    })?;
    match package.get("build") {
        Some(build) if build.as_bool() == Some(false) => {
            bail!("`{shown}` turns build scripts off with `build = false`")
        }
        build => Ok(build.and_then(Item::as_str).unwrap_or("build.rs")),
    }
}

/// Resolves `..` by name, since the folder may not exist yet.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
