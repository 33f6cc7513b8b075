//! The `load` feature and those built on it: skills that are read while the program runs.

mod checked;
mod error;
#[cfg(feature = "include_dir")]
mod included;
mod installed;
mod loader;
mod source;
#[cfg(feature = "url")]
mod url;
#[cfg(feature = "watch")]
mod watch;

pub use skills_format::{Diagnostic, Rule, Severity, UnknownRule};

pub use self::error::LoadError;
pub use self::loader::{Loader, list_skills_in_dir};
pub use self::source::{DirectorySource, Frontmatter, MergedSource, PreloadedSource, Source, SourceError};
#[cfg(feature = "url")]
pub use self::url::{UrlError, UrlLoader};
#[cfg(feature = "watch")]
pub use self::watch::{Watch, WatchBuilder, WatchError};
