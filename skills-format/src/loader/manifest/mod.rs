//! `skills.toml`, which lists sources of skills, and `skills.lock`, which pins the copies of fetched ones
//! and the skills' packages.
//!
//! Both are stored formats: what one release wrote, every later one must read.

mod copy;
pub mod credentials;
pub mod declarations;
mod globs;
mod inputs;
mod inspect;
mod lock;
mod lookalike;
mod parse;
mod reader;
mod skill_table;
mod source;
mod subtree;
mod synced;
mod unlisted;
mod verify;

use std::fmt;

pub use self::copy::{ATTRIBUTES_FILE, differences};
pub use self::globs::{literal_glob, matcher};
pub(crate) use self::inputs::inputs;
pub(crate) use self::inspect::inspect;
pub use self::lock::{Lock, LockedFile, LockedSource, sha256};
pub use self::skill_table::SkillTable;
pub use self::source::{Location, Reference, Source, Upstream};
pub use self::subtree::Subtree;
pub use self::synced::{is_pinned_npm, is_pinned_python};
pub use self::unlisted::{Unlisted, unlisted};
use super::options::{FrontEnd, Level};
use super::report::Diagnostic;
pub use super::rules::Difference;
use super::rules::{Fact, Finding};
use super::tree::{Kind, Tree};
pub use crate::path::{MANIFEST_FILE, VENDOR_FOLDER};

/// The sources of a program's skills, and what single skills are granted.
#[derive(Debug, Clone, Default)]
pub struct Manifest {
    /// In the order in which they are written.
    pub sources: Vec<Source>,
    /// The `[skills.NAME]` tables, in the same order.
    pub skills: Vec<SkillTable>,
    /// The file's text with credentials masked, for excerpts.
    text: String,
}

impl Manifest {
    /// The version of the format, which a manifest need not state.
    pub const VERSION: i64 = 1;

    /// Reads `text`, which diagnostics show as `file`.
    ///
    /// # Errors
    /// One for each mistake in it.
    pub fn parse(file: &str, text: &str) -> Result<Self, Invalid> {
        parse::manifest(file, text).map_err(Invalid::new)
    }
}

/// Why a manifest or a lock cannot be read.
#[derive(Debug)]
pub struct Invalid(pub Vec<Diagnostic>);

impl Invalid {
    fn new(findings: Vec<Finding>) -> Self {
        let diagnose = |finding| Diagnostic::new(finding, Level::Forbid, "", FrontEnd::Manifest);
        Self(findings.into_iter().map(diagnose).collect())
    }
}

/// The name of the lock beside the manifest `file`.
fn lock_file(file: &str) -> String {
    format!("{}.lock", file.strip_suffix(".toml").unwrap_or(file))
}

/// The text of a manifest or a lock of at most `limit` bytes, or `None` if there is no such file.
fn read_text(tree: &dyn Tree, file: &str, limit: u64) -> Result<Option<String>, Vec<Finding>> {
    let unreadable = |reason: &dyn fmt::Display| {
        let message = &format!("the file cannot be read: {reason}");
        Fact::Mistake { message, help: "save it as UTF-8 text" }.check_in(file)
    };
    match tree.follow(file) {
        Ok(target) if target.kind == Kind::File => {}
        Ok(_) => return Err(unreadable(&"it is not a regular file")),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(unreadable(&error)),
    }
    let start = tree.read(file, limit).map_err(|error| unreadable(&error))?;
    if start.size > limit {
        return Err(unreadable(&format_args!("it is larger than {} MiB", limit >> 20)));
    }
    String::from_utf8(start.bytes).map(Some).map_err(|_| unreadable(&"it is not UTF-8"))
}
