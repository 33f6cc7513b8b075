//! The one loader, in two steps: [`inspect`] reads a tree, and [`Inspection::judge`] applies the levels.

#![expect(clippy::result_large_err, reason = "a finding is rare, and is moved once into a list")]

mod collector;
mod copies;
mod diagnostic;
mod discover;
mod document;
mod finding;
mod inspection;
mod lenient;
mod links;
#[cfg(feature = "manifest")]
pub mod manifest;
mod markdown;
mod options;
mod parallel;
mod report;
mod resources;
mod rule;
mod rules;
mod skill;
mod sources;
mod tree;
mod walk;

pub use diagnostic::{Diagnostic, FrontEnd, Severity, is_unprintable, printable};
pub use document::{Mention, Mentions};
pub use finding::{Finding, Fix, Part, Phrase, Place, Position};
pub use inspection::{InspectedFolder, Inspection, inspect};
pub(crate) use options::Levels;
pub use options::{Level, Options, Scope, Untracked};
pub use report::{Report, check};
pub use resources::CheckedResource;
pub use rule::{Rule, UnknownRule};
pub use skill::CheckedSkill;
pub use sources::{InspectedManifest, InspectedSource};
pub use tree::{DiskTree, Entry, FileStart, Kind, MemoryTree, Target, Tree};
