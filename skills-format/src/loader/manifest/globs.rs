//! A source's globs, for the commands that write and apply them.

use crate::loader::options::{Filter, Options};
use crate::path;

/// Tells whether one of `globs` matches a path, or a folder above it. If one is malformed, none matches.
pub fn matcher(globs: &[String]) -> impl Fn(&str) -> bool + Sync + use<> {
    let filter = Filter::new(&Options { exclude: globs.to_vec(), ..Options::default() });
    move |path| filter.as_ref().is_ok_and(|filter| path::steps(path).any(|step| filter.excludes(step)))
}

/// The glob that matches only `path`.
pub fn literal_glob(path: &str) -> String {
    glob::Pattern::escape(path)
}
