//! Splits a `SKILL.md` at its `---` fences.

use std::ops::Range;

use super::Error;

const FENCE: &str = "---";

/// Byte ranges of the source.
#[derive(Debug)]
pub(super) struct Parts {
    /// The lines between the fences.
    pub(super) frontmatter: Range<usize>,
    /// What follows the closing fence, trimmed.
    pub(super) body: Range<usize>,
}

pub(super) fn split(source: &str) -> Result<Parts, Error> {
    let mut offset = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut lines = source[offset..].split_inclusive('\n').map(|line| {
        let span = offset..offset + line.len();
        offset = span.end;
        (line.trim_end(), span)
    });

    let (first, opening) = lines.find(|(line, _)| !line.is_empty()).unwrap_or(("", 0..0));
    if first != FENCE {
        return Err(Error::Unopened(opening));
    }
    let Some((_, closing)) = lines.find(|&(line, _)| line == FENCE) else {
        return Err(mistyped_closing(source, opening.end..source.len()).unwrap_or(Error::Unclosed(opening)));
    };

    let body = source[closing.end..].trim_start();
    let start = source.len() - body.len();
    Ok(Parts { frontmatter: opening.end..closing.start, body: start..start + body.trim_end().len() })
}

/// The line that was meant as the closing fence, if there is one where the fields in the bytes `span` end.
pub(super) fn mistyped_closing(source: &str, span: Range<usize>) -> Option<Error> {
    let mut start = span.start;
    for line in source[span].split_inclusive('\n') {
        let text = line.trim_end();
        if is_mistyped_fence(text) {
            return Some(Error::MistypedClosing(start..start + text.len()));
        }
        // A line that cannot be part of a field is the start of the instructions.
        if !(text.is_empty() || text.contains(':') || text.starts_with([' ', '\t', '-', '#'])) {
            break;
        }
        start += line.len();
    }
    None
}

/// Too few or too many hyphens, or the dash that a word processor makes of them.
pub(crate) fn is_mistyped_fence(line: &str) -> bool {
    !matches!(line, "" | "-") && line.chars().all(|c| matches!(c, '-' | '–' | '—'))
}
