//! Turns byte offsets into lines and columns.

use std::ops::Range;

/// Bytes of a line that an excerpt keeps on each side of its start: a minified file can be one line.
const CONTEXT_BYTES: usize = 200;

/// A position in a file, with enough of its line to show it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Position {
    /// The line, counted from 1.
    pub(crate) line: usize,
    /// The column, in characters counted from 1.
    pub(crate) column: usize,
    /// The line or, if that is very long, the part of it around the column.
    pub(crate) excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub(crate) mark: Range<usize>,
}

impl Position {
    /// The position of the bytes `span` in `source`.
    pub(crate) fn within(source: &str, span: Range<usize>) -> Self {
        let line = line_around(source, span.start);
        let start = source.floor_char_boundary(span.start).clamp(line.start, line.end);
        let from = source.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line.start);
        let to = source.floor_char_boundary(start + CONTEXT_BYTES).min(line.end);
        let end = source.floor_char_boundary(span.end).clamp(start, to);
        Self {
            line: source[..start].matches('\n').count() + 1,
            column: source[line.start..start].chars().count() + 1,
            excerpt: source[from..to].to_owned(),
            mark: start - from..end - from,
        }
    }
}

/// The line of `source` that holds the byte `offset`, without its line end or a byte order mark.
pub(crate) fn line_around(source: &str, offset: usize) -> Range<usize> {
    let offset = source.floor_char_boundary(offset);
    let start = source[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let end = source[offset..].find('\n').map_or(source.len(), |newline| offset + newline);
    let line = source[start..end].trim_end_matches('\r');
    let end = start + line.len();
    end - line.trim_start_matches('\u{feff}').len()..end
}
