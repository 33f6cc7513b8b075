//! What the package's build script has done for a tree.

use std::env;
use std::path::Path;

use skills_format::Untracked;
use skills_format::pack::Location;

/// The packs that the build script has announced.
pub(super) struct BuildScript(Vec<Location>);

impl BuildScript {
    pub(super) fn of_this_package() -> Self {
        Self(Location::announced())
    }

    /// The pack of the tree at `root`, if it is known to be up to date.
    pub(super) fn pack(&self, root: &Path) -> Option<&Location> {
        // Cargo updates a pack before it starts the compiler, to which it passes its jobserver in this variable.
        // rust-analyzer runs a build script once, and then expands macros for hours in a process of its own.
        env::var_os("CARGO_MAKEFLAGS")?;
        self.0.iter().find(|location| location.root() == root)
    }

    /// Whether the tree at `root` is packed, whether or not that pack is up to date.
    pub(super) fn packs(&self, root: &Path) -> bool {
        self.0.iter().any(|location| location.root() == root)
    }

    /// Why Cargo would miss a file that is added below `root`, if it would.
    pub(super) fn untracked(&self, root: &Path) -> Option<Untracked> {
        if self.0.is_empty() {
            // What such a script prints cannot be seen from here.
            return (!exists()).then_some(Untracked::NoBuildScript);
        }
        // A tree that is itself packed, the usual case, needs no look at the disk.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_tracked =
            self.packs(root) || self.0.iter().any(|packed| real(root).starts_with(real(packed.root())));
        (!is_tracked).then_some(Untracked::NotPacked)
    }
}

/// A nested `cargo` can inherit another package's `OUT_DIR`, so it must have this one's name in it.
fn exists() -> bool {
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
