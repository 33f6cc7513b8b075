//! Programs outside the workspace, built by Cargo.

mod edits;
mod manifests;
mod package;
mod packs;
mod parity;
mod rebuilds;
mod trees;
