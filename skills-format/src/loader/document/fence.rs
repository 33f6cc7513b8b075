//! Splits a `SKILL.md` at its `---` fences.

use std::ops::Range;

use crate::loader::finding::Finding;
use crate::loader::rule::Rule;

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
    let missing = |span: Range<usize>, message: &str, help: &str| {
        Finding::new(Rule::MissingFrontmatter, message, help).at(source, span)
    };
    let mut offset = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut lines = source[offset..].split_inclusive('\n').map(|line| {
        let span = offset..offset + line.len();
        offset = span.end;
        (line.trim_end(), span)
    });

    let (first, opening) = lines.find(|(line, _)| !line.is_empty()).unwrap_or(("", 0..0));
    if first != FENCE {
        let help = if first.starts_with("---\r") {
            "its lines end in a lone CR; save it with LF or CRLF line ends"
        } else if first.trim_start() == FENCE {
            "remove the spaces before `---`"
        } else if first.starts_with("```") {
            "remove the code fence, so that the frontmatter stands between two `---` lines"
        } else {
            "start with a `---` line, then `name:` and `description:` lines, then another `---` line"
        };
        return Err(missing(opening, "the file does not start with a `---` line", help));
    }
    let Some((_, closing)) = lines.find(|&(line, _)| line == FENCE) else {
        let help = "add an unindented `---` line after the last field";
        return Err(missing(opening, "this `---` is never closed", help));
    };

    let body = source[closing.end..].trim_start();
    let start = source.len() - body.len();
    Ok(Parts { frontmatter: opening.end..closing.start, body: start..start + body.trim_end().len() })
}
