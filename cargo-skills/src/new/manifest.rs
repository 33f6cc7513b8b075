//! Adds `skills-build` to a crate's manifest, from wherever the crate gets `skills-runtime`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use skills_format::path;
use toml_edit::{DocumentMut, InlineTable, Item, table, value};

use crate::{files, output};

pub(super) const FILE_NAME: &str = "Cargo.toml";
const BUILD: &str = "skills-build";
const RUNTIME: &str = "skills-runtime";

/// A `Cargo.toml`, with its comments and layout.
#[derive(Debug)]
pub(super) struct Manifest {
    pub(super) file: PathBuf,
    pub(super) document: DocumentMut,
    has_crlf: bool,
}

impl Manifest {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE_NAME);
        let context = || format!("cannot read `{}`", file.display());
        let text = fs::read_to_string(&file).with_context(context)?;
        let document = text.parse().with_context(context)?;
        Ok(Self { file, document, has_crlf: text.contains("\r\n") })
    }

    /// The manifest with `skills-build` among its build dependencies, unless it is there already.
    pub(super) fn with_build_dependency(mut self) -> Result<Option<Self>> {
        if dependency(self.document.get("build-dependencies"), BUILD).is_some() {
            return Ok(None);
        }
        let source = self.build_source();
        let dependencies = self.document.entry("build-dependencies").or_insert_with(table);
        let dependencies = dependencies
            .as_table_like_mut()
            .with_context(|| format!("`build-dependencies` in `{}` is not a table", self.file.display()))?;
        dependencies.insert(BUILD, source);
        Ok(Some(self))
    }

    pub(super) fn save(&self) -> Result<()> {
        // The parser drops most carriage returns.
        let text = self.document.to_string();
        let text = if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
        files::edit(&self.file, &text).with_context(|| format!("cannot write `{}`", self.file.display()))?;
        output::status("Added", &format!("{BUILD} to {}", self.file.display()));
        Ok(())
    }

    /// The two crates must come from one place, since a pack is read only by the version that wrote it.
    fn build_source(&self) -> Item {
        let source = match dependency(self.document.get("dependencies"), RUNTIME) {
            Some(runtime) if runtime.get("workspace").is_some() => self.source_in_workspace(),
            runtime => runtime.map(|runtime| beside(runtime, "")),
        };
        source.unwrap_or_else(|| value(env!("CARGO_PKG_VERSION")))
    }

    fn source_in_workspace(&self) -> Option<Item> {
        let (depth, root) = self.file.parent()?.ancestors().enumerate().find_map(|(depth, folder)| {
            Some((depth, Self::read(folder).ok().filter(|root| root.document.contains_key("workspace"))?))
        })?;
        let shared = root.document["workspace"].get("dependencies")?;
        if shared.get(BUILD).is_some() {
            return Some(value(InlineTable::from_iter([("workspace", true)])));
        }
        Some(beside(dependency(Some(shared), RUNTIME)?, &"../".repeat(depth)))
    }
}

/// The entry for `package` in a table of dependencies, under whatever name.
fn dependency<'a>(dependencies: Option<&'a Item>, package: &str) -> Option<&'a Item> {
    let is_wanted = |(name, entry): &(&str, &Item)| {
        entry.get("package").and_then(Item::as_str).unwrap_or(name) == package
    };
    dependencies?.as_table_like()?.iter().find(is_wanted).map(|(_, entry)| entry)
}

/// The entry for `skills-build` that matches the `runtime`'s, which is in the manifest in the folder `from`.
fn beside(runtime: &Item, from: &str) -> Item {
    if let Some(version) = runtime.as_str() {
        return value(version);
    }
    let text = |key| runtime.get(key)?.as_str();
    let mut source: InlineTable = ["version", "registry", "git", "branch", "tag", "rev"]
        .into_iter()
        .filter_map(|key| Some((key, text(key)?)))
        .collect();
    if let Some(folder) = text("path") {
        let from = if Path::new(folder).is_absolute() { "" } else { from };
        let folder = folder.replace('\\', "/");
        let sibling = path::join(path::parent(folder.trim_end_matches('/')), BUILD);
        source.insert("path", path::join(from, &sibling).into());
    }
    value(source)
}
