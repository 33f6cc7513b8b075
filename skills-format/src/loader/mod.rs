//! The one loader: tree, then discovery, then each skill's document, files and links.

mod diagnostic;
mod discover;
mod document;
mod duplicates;
mod links;
mod options;
mod parallel;
mod report;
mod reporter;
mod resources;
mod rule;
mod skill;
mod tree;
mod walk;

pub use diagnostic::{Diagnostic, Fix, Severity, advise_flags, is_unprintable, printable};
pub use document::{Governance, parse_duration};
pub use options::{Level, Options, Scope};
pub use report::{Report, check};
pub use resources::CheckedResource;
pub use rule::{Rule, UnknownRule};
pub use skill::CheckedSkill;
pub use tree::{DiskTree, Entry, FileStart, Kind, MemoryTree, Target, Tree};
