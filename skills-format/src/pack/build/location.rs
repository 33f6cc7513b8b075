//! Where a tree's pack is kept, and how a build script tells the macro.

use std::env;
use std::path::{Path, PathBuf};

use crate::loader::Key;

const VARIABLE_PREFIX: &str = "SKILLS_PACK_";

/// The place for the pack of one tree, in the package that Cargo is building.
///
/// A build script announces it in an environment variable, whose value is the tree's root. The macro cannot just
/// look for the files, since they stay on disk after the call to `pack` is removed.
#[derive(Debug, Clone)]
pub struct Location {
    root: PathBuf,
    out_dir: PathBuf,
    /// A hash of the root, the package's folder and its `OUT_DIR`. A nested `cargo` inherits the variables of the
    /// package that started it, and this tells them from its own.
    id: u64,
}

impl Location {
    /// The location for the tree at `path`, from the package's folder. `None` if the package has no build script.
    pub fn of(path: &Path) -> Option<Self> {
        let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
        let out_dir = PathBuf::from(env::var_os("OUT_DIR")?);
        // Collecting the components drops each `.` and a trailing separator.
        let root: PathBuf = package.join(path).components().collect();
        let Key(id) = Key::of((&root, &package, &out_dir));
        Some(Self { root, out_dir, id })
    }

    /// Every location that the package's build script has announced.
    pub fn announced() -> Vec<Self> {
        env::vars_os()
            .filter(|(name, _)| name.as_encoded_bytes().starts_with(VARIABLE_PREFIX.as_bytes()))
            .filter_map(|(name, root)| Self::of(root.as_ref()).filter(|own| name == *own.variable()))
            .collect()
    }

    /// The tree's root, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The name of the environment variable that announces this location.
    pub fn variable(&self) -> String {
        format!("{VARIABLE_PREFIX}{:016X}", self.id)
    }

    /// The main part of the pack, for the program to include.
    pub fn pack_file(&self) -> PathBuf {
        self.out_dir.join(format!("skills-{:016x}.pack", self.id))
    }

    /// The part with the resources, which the program includes too.
    pub fn resources_file(&self) -> PathBuf {
        self.pack_file().with_extension("resources")
    }

    /// The file that only the next run of the build script reads.
    pub(super) fn cache_file(&self) -> PathBuf {
        self.pack_file().with_extension("cache")
    }

    /// The file that only the macro reads.
    pub(super) fn findings_file(&self) -> PathBuf {
        self.pack_file().with_extension("findings")
    }
}
