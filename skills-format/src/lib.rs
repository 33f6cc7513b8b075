//! Turns a tree of skills into checked skills and diagnostics.
//!
//! This crate is an implementation detail of [`skills-runtime`](https://docs.rs/skills-runtime), which pins its
//! exact version. Only the items that `skills-runtime` re-exports are stable.
//!
//! The public modules hold what the runtime shares with the loader. The loader itself, and with it the YAML
//! and Markdown parsers, is behind the `loader` feature.

#[cfg(feature = "archive")]
pub mod archive;
pub mod disk;
pub mod fields;
pub mod governance;
pub mod host;
pub mod interpreter;
pub mod limits;
pub mod name;
pub mod needs;
pub mod pack;
pub mod path;
pub mod provenance;
pub mod secret_files;
pub mod suggest;
pub mod text;
pub mod unsupported;
pub mod validate;
pub mod yaml_text;

#[cfg(feature = "loader")]
mod loader;
#[cfg(feature = "loader")]
pub use loader::*;
