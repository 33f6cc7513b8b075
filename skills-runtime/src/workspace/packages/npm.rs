//! A `node_modules` with a skill's npm packages.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use skills_format::needs::Synced;

use super::installer::write;
use super::{Failure, Installer, Recipe};

/// The `packages` of an npm lock.
pub(super) struct Packages<'a>(&'a [(String, String)]);

impl<'a> Packages<'a> {
    pub(super) fn of(synced: &'a Synced) -> Option<Self> {
        (!synced.npm.is_empty()).then_some(Self(&synced.npm))
    }
}

impl Installer {
    /// Writes the `package-lock.json` that has these `entries` to `folder`.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write_npm_lock(folder: &Path, entries: &[(String, String)]) -> Result<Value, Failure> {
        let parsed = entries.iter().map(|(place, entry)| (place.clone(), entry.parse().unwrap_or_default()));
        let lock = json!({"lockfileVersion": 3, "requires": true, "packages": parsed.collect::<Map<_, _>>()});
        write(&folder.join("package-lock.json"), &lock.to_string()).map(|()| lock)
    }
}

impl Recipe for Packages<'_> {
    fn identity(&self) -> String {
        format!("npm {}", json!(self.0))
    }

    fn entry(&self, folder: &Path) -> PathBuf {
        folder.join("node_modules")
    }

    fn build(&self, folder: &Path, lock: &File) -> Result<(), Failure> {
        let locked = Installer::write_npm_lock(folder, self.0)?;
        let manifest = json!({"dependencies": locked["packages"][""]["dependencies"]});
        write(&folder.join("package.json"), &manifest.to_string())?;
        Installer::npm(folder)?.holding(lock).run(&["ci"])
    }
}
