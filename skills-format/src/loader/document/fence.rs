//! Splits a `SKILL.md` at its `---` fences.

use std::ops::Range;

use crate::loader::finding::Finding;
use crate::loader::rules::missing_frontmatter;

const FENCE: &str = "---";

/// Byte ranges of the source.
#[derive(Debug)]
pub(super) struct Parts {
    /// The lines between the fences.
    pub(super) frontmatter: Range<usize>,
    /// What follows the closing fence, trimmed.
    pub(super) body: Range<usize>,
}

pub(super) fn split(source: &str) -> Result<Parts, Finding> {
    let mut offset = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut lines = source[offset..].split_inclusive('\n').map(|line| {
        let span = offset..offset + line.len();
        offset = span.end;
        (line.trim_end(), span)
    });

    let (first, opening) = lines.find(|(line, _)| !line.is_empty()).unwrap_or(("", 0..0));
    if first != FENCE {
        return Err(missing_frontmatter::unopened(source, opening));
    }
    let Some((_, closing)) = lines.find(|&(line, _)| line == FENCE) else {
        return Err(missing_frontmatter::unclosed(source, opening));
    };

    let body = source[closing.end..].trim_start();
    let start = source.len() - body.len();
    Ok(Parts { frontmatter: opening.end..closing.start, body: start..start + body.trim_end().len() })
}
