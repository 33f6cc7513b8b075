//! Programs outside the workspace, built by Cargo.

mod package;
mod parity;
mod rebuilds;
mod trees;
