//! The `build.rs` with which Cargo notices a file that is added to a tree of skills.

use std::fs;
use std::path::{self, Component, MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};

use crate::output;

const MANIFEST: &str = "Cargo.toml";

/// A crate's build script, which may not exist yet, and what it should print.
#[derive(Debug)]
pub(super) struct BuildScript {
    file: PathBuf,
    directive: String,
}

impl BuildScript {
    /// The script of the crate that holds the tree `root`.
    pub(super) fn tracking(root: &Path) -> Result<Self> {
        let tree = without_dots(&path::absolute(root)?);
        let package = tree.ancestors().find(|folder| folder.join(MANIFEST).is_file()).with_context(|| {
            format!("`--build-script` needs a crate, but there is no `{MANIFEST}` above `{}`", root.display())
        })?;
        ensure!(
            package != tree,
            "tracking a crate's own folder would rebuild it every time; choose another `--in`"
        );
        let tracked = tree.strip_prefix(package)?.to_str().context("the path is not UTF-8")?;
        let directive = format!("rerun-if-changed={}", tracked.replace(MAIN_SEPARATOR, "/"));
        Ok(Self { file: package.join(script_name(&package.join(MANIFEST))?), directive })
    }

    /// Creates the script or, if there is one, says what it lacks.
    pub(super) fn add(&self) -> Result<()> {
        let template = format!("cargo::{}", self.directive).replace('{', "{{").replace('}', "}}");
        let statement = format!("println!({template:?});");
        match fs::read_to_string(&self.file) {
            Ok(script) if script.contains(&format!("{}\"", self.directive)) => {}
            Ok(_) => {
                output::note(&format!("`{}` exists; add to its `main`: {statement}", self.file.display()));
            }
            Err(_) => {
                let purpose = "//! Makes Cargo notice a skill or a file that is added.";
                super::create(&self.file, &format!("{purpose}\n\nfn main() {{\n    {statement}\n}}\n"))?;
            }
        }
        Ok(())
    }
}

/// Where `manifest` has Cargo look for the build script.
fn script_name(manifest: &Path) -> Result<String> {
    let shown = manifest.display();
    let read = || anyhow::Ok(fs::read_to_string(manifest)?.parse::<Table>()?);
    let table = read().with_context(|| format!("cannot read `{shown}`"))?;
    let package = table.get("package").with_context(|| {
        format!("`{shown}` has no package; give a folder inside one of its crates with `--in`")
    })?;
    match package.get("build") {
        Some(Value::String(name)) => Ok(name.clone()),
        Some(Value::Boolean(false)) => bail!("`{shown}` turns build scripts off with `build = false`"),
        _ => Ok("build.rs".to_owned()),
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
