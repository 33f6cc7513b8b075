//! Runs the loader on the folder that a call names, in the setting that Cargo gives the compiler.

use std::env;
use std::path::{Path, PathBuf};

use skills_format::{DiskTree, Options, Report, Rule, Scope};

use super::variant;

/// A checked tree, and where it is.
#[derive(Default)]
pub(super) struct Loaded {
    pub(super) root: PathBuf,
    pub(super) report: Report,
}

impl Loaded {
    /// Whether an option that is not valid has kept every skill from being read.
    pub(super) fn is_unread(&self) -> bool {
        let Report { skills, rejected, diagnostics } = &self.report;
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
    let options = Options {
        variant: is_catalog.then_some(variant::name),
        untracked: !has_build_script(),
        ..options.clone()
    };
    Loaded { report: skills_format::check(&DiskTree::shown_as(&root, label), &options), root }
}

/// A nested `cargo` can inherit another package's `OUT_DIR`, so it must have this one's name in it.
fn has_build_script() -> bool {
    let (Some(out_dir), Ok(package)) = (env::var_os("OUT_DIR"), env::var("CARGO_PKG_NAME")) else {
        return false;
    };
    let is_hash = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
    Path::new(&out_dir)
        .iter()
        .rev()
        .take(3)
        .filter_map(|name| name.to_str()?.strip_prefix(&package))
        .any(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_hash))
}
