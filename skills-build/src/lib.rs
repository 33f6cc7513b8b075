//! Checks and packs a tree of skills in a build script, so that `skills!` costs a rebuild almost nothing.
//!
//! On its own, the macro of [`skills-runtime`](https://docs.rs/skills-runtime) checks and includes every file of a
//! tree each time that its crate is compiled. Add this crate under `[build-dependencies]`, and give [`pack`] the
//! macro's path:
//!
//! ```no_run
//! // In the `main` of `build.rs`:
//! skills_build::pack("skills");
//! ```

use std::env;
use std::path::Path;

use skills_format::DiskTree;
use skills_format::pack::{Location, Storage};

/// Checks the tree at `path` whenever it changes, and leaves its pack in `OUT_DIR` for `skills!` to include.
///
/// The path is relative to the crate's `Cargo.toml`, as the macro's is. Call this once for each tree: it also tells
/// Cargo to watch the tree, and the macro warns of any other that the crate embeds.
///
/// The path may be that of a manifest, such as `skills.toml`, which the macro cannot embed without this call. Its lock
/// and the folders of its sources are then watched too.
///
/// A pack changes the speed and nothing else. This function reports no problem with the tree, not even that it is
/// missing: the macro does, under its own options. The macro reads the tree as it would without a pack:
///
/// - for a call with `include` or `exclude`, or with a level for `symlink-escape` or `broken-resource-link`;
/// - for a folder inside a packed tree;
/// - if there is an error to report, or another version of this crate wrote the pack;
/// - unless Cargo started the compiler, so that rust-analyzer, which seldom reruns a build script, sees the tree as it is.
///
/// Only the skills that changed are checked again, but all are when one is added or removed, and always on Windows.
/// Cargo goes by modification times: after a change that leaves them alone, such as `chmod +x`, `touch` the file.
///
/// With the feature `compression`, a release build holds each file compressed, and the program unpacks it when it is
/// first read. A debug build never does, since compressing would slow each edit.
///
/// Once a build script names anything to watch, Cargo no longer runs it for a change to any other file. So a script
/// that reads other files must print `cargo::rerun-if-changed` for those. That line for the tree's folder is also
/// all that a crate needs to notice added files without a pack.
///
/// # Panics
/// Outside a build script, or if `OUT_DIR` cannot be written to.
#[track_caller]
pub fn pack(path: impl AsRef<Path>) {
    let location = Location::of(path.as_ref())
        .expect("`skills_build::pack` belongs in a build script, for which Cargo sets `OUT_DIR`");
    // Cargo reads lines of UTF-8, so it cannot be told of any other path.
    let is_one_line = |path: &&str| !path.contains('\n');
    let Some(root) = location.root().to_str().filter(is_one_line) else { return };

    let storage = match env::var("PROFILE").as_deref() {
        #[cfg(feature = "compression")]
        Ok("release") => Storage::Compressed,
        _ => Storage::Plain,
    };
    if let Err(error) = location.write(storage) {
        panic!("cannot write the pack of `{root}` to `{}`: {error}", location.pack_file().display());
    }
    // With the absolute path, Cargo also runs the script again once the package has moved.
    for input in DiskTree::new(location.root()).inputs() {
        println!("cargo::rerun-if-changed={}", input.to_str().filter(is_one_line).unwrap_or(root));
    }
    println!("cargo::rustc-env={}={root}", location.variable());
}
