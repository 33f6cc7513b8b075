//! Runs the loader on the folder that a call names, in the setting that Cargo gives the compiler.

use std::env;
use std::path::{Component, Path, PathBuf};

use skills_format::path::MANIFEST_FILE;
use skills_format::{DiskTree, Options, Report, Rule, Scope, Tree};

use super::build_script::BuildScript;
use super::variant;

/// A checked tree, and where it is.
#[derive(Default)]
pub(super) struct Loaded {
    pub(super) root: PathBuf,
    pub(super) report: Report,
    /// The paths of the two parts of the skills' pack. If there is one, the report has only their names and descriptions.
    pub(super) pack_files: Option<[String; 2]>,
    /// Whether the path names a manifest that the build script does not pack.
    pub(super) lacks_pack: bool,
}

impl Loaded {
    /// Whether an option that is not valid has kept every skill from being read.
    pub(super) fn is_unread(&self) -> bool {
        let Report { skills, rejected, diagnostics, .. } = &self.report;
        skills.is_empty()
            && rejected.is_empty()
            && diagnostics.iter().all(|d| d.rule() == Rule::InvalidOption)
    }
}

/// The names of the skills at `path`, whatever is wrong with them.
pub(super) fn names(path: &str) -> Vec<String> {
    let options = Options { scope: Scope::Documents, ..Options::default() };
    let Report { skills, rejected, .. } = load(path, &options, false).report;
    skills.into_iter().map(|skill| skill.fields.name).chain(rejected).collect()
}

pub(super) fn load(path: &str, options: &Options, is_catalog: bool) -> Loaded {
    let working_dir = env::current_dir().unwrap_or_default();
    let package = working_dir.join(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let root = package.join(path);
    // Editors resolve the paths in a message from the compiler's working directory.
    let label = match root.strip_prefix(&working_dir) {
        Ok(relative) if relative.components().next().is_none() => Path::new("."),
        Ok(relative) => relative,
        Err(_) => &root,
    };
    let build_script = BuildScript::of_this_package();
    let tree = DiskTree::shown_as(&root, label);
    let (manifest, untracked) = (package.join(MANIFEST_FILE), build_script.untracked(&root));
    // Another `skills!` in the crate may embed the manifest. That cannot be seen from here, so it is assumed if the
    // build script packs both. If it packs only the manifest, the user has updated `build.rs` and forgotten this call.
    let is_manifest_in_use = || untracked.is_none() && build_script.packs(&manifest);
    let options = Options {
        has_unused_manifest: tree.manifest().is_none() && manifest.is_file() && !is_manifest_in_use(),
        variant: is_catalog.then_some(variant::name),
        is_outside_package: !normalized(&root).starts_with(normalized(&package)),
        follow_skill_links: true,
        asks_git: !is_published(&package),
        untracked,
        ..options.clone()
    };
    // Only `skills-build` brings the code that reads a manifest, and only it can have Cargo watch the sources.
    let lacks_pack = tree.manifest().is_some() && options.untracked.is_some();
    let packed = build_script.pack(&root).and_then(|pack| {
        let files = [pack.pack_file().to_str()?.to_owned(), pack.resources_file().to_str()?.to_owned()];
        Some((pack.report(&tree, &options)?, Some(files)))
    });
    let (report, pack_files) = packed.unwrap_or_else(|| (skills_format::check(&tree, &options), None));
    Loaded { root: tree.root().to_owned(), report, pack_files, lacks_pack }
}

/// Whether Cargo unpacked or vendored the package. Its files have then shipped, and a repository around it is not its own.
fn is_published(package: &Path) -> bool {
    ["Cargo.toml.orig", ".cargo-checksum.json"].iter().any(|file| package.join(file).exists())
}

/// `path` without `..`. Links are not resolved, since `cargo package` follows those that are in the crate.
fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normalized.pop()),
            name => normalized.push(name),
        }
    }
    normalized
}
