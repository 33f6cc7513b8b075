//! A repair that needs no judgement, for `cargo skills check --fix`.

use std::ops::Range;

use super::line_around;

/// The rewriting of one line of a `SKILL.md`. It is the same whatever the file's line ends are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// The file to edit, as a path from the root.
    pub(crate) file: String,
    pub(crate) lines_above: usize,
    /// The line as it is.
    pub(crate) written: String,
    /// What takes its place, which may be several lines.
    pub(crate) repaired: String,
}

impl Fix {
    /// Puts `text` in place of the bytes `span` of `source`, if they are on one line. The file is still to be set.
    pub(crate) fn new(source: &str, span: Range<usize>, text: &str) -> Option<Self> {
        let line = line_around(source, span.start);
        Some(Self {
            file: String::new(),
            lines_above: source[..line.start].matches('\n').count(),
            repaired: [source.get(line.start..span.start)?, text, source.get(span.end..line.end)?].concat(),
            written: source[line].to_owned(),
        })
    }

    /// The file to edit, as a path from the root.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The repaired text of a file that now holds `source`, unless the line has changed since it was checked.
    pub fn apply(&self, source: &str) -> Option<String> {
        let start = source.split_inclusive('\n').take(self.lines_above).map(str::len).sum();
        let line = line_around(source, start);
        let (before, after) = (&source[..line.start], &source[line.end..]);
        let is_crlf = if after.is_empty() { before.ends_with("\r\n") } else { after.starts_with('\r') };
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        (source[line] == self.written)
            .then(|| [before, &self.repaired.replace('\n', line_end), after].concat())
    }
}
