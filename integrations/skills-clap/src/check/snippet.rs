//! Code that remembers where in its file each character is.

use std::ops::Range;

/// A character of code. Code is a list of these because Markdown removes indentation, quote marks and carriage
/// returns from it, and the shell parser counts in characters.
#[derive(Debug, Clone, Copy)]
pub(super) struct Char {
    pub(super) value: char,
    /// Its byte offset in the file.
    pub(super) offset: usize,
}

/// Finds each character of `code` in `file[range]`, from which Markdown made it.
pub(super) fn locate(code: &str, file: &str, range: Range<usize>) -> Vec<Char> {
    let mut offset = range.start;
    let mut chars = Vec::new();
    for value in code.chars().filter(|&value| value != '\r') {
        // In a code span, a line break becomes a space.
        let is_origin = |found: char| found == value || (value == ' ' && found.is_whitespace());
        let found = file[offset..range.end].match_indices(is_origin).next();
        let (skipped, text) = found.unwrap_or_default();
        chars.push(Char { value, offset: offset + skipped });
        offset += skipped + text.len();
    }
    chars
}

pub(super) fn text(chars: &[Char]) -> String {
    chars.iter().map(|char| char.value).collect()
}
