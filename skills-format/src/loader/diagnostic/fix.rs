//! A repair that needs no judgement, for `cargo skills check --fix`.

use std::ops::Range;

use super::Diagnostic;

/// One edit to a `SKILL.md`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub(crate) file: String,
    source: String,
    span: Range<usize>,
    text: String,
}

impl Fix {
    /// Puts `text` in place of the bytes `span` of `source`, whose file is still to be set.
    pub(crate) fn new(source: &str, span: Range<usize>, text: impl Into<String>) -> Self {
        Self { file: String::new(), source: source.to_owned(), span, text: text.into() }
    }

    /// The repair for `diagnostic`, if its author can only have meant one thing.
    pub fn of(diagnostic: &Diagnostic) -> Option<&Self> {
        diagnostic.0.fix.as_ref()
    }

    /// The file to edit, as a path from the root.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The repaired text of a file that now holds `current`, unless it has changed since it was checked.
    pub fn apply(&self, current: &[u8]) -> Option<String> {
        let Self { source, span, text, .. } = self;
        (current == source.as_bytes()).then(|| [&source[..span.start], text, &source[span.end..]].concat())
    }
}
