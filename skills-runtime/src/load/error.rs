//! Why skills did not load.

use std::error::Error;
use std::fmt;

use super::Diagnostic;

/// Skills did not load. It holds every diagnostic, and prints them all as the compiler would.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError(pub(super) Vec<Diagnostic>);

impl LoadError {
    /// The errors, and the warnings beside them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

// `unwrap` and a `main` that returns the error print this, and it should be as readable there.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skills did not load:\n{self}")
    }
}

impl Error for LoadError {}
