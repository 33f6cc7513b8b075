//! Finds the character that broke a TOML file, if it only looks like one of TOML's own.
//!
//! Web pages and word processors put these in, and the parser's message for them names another cause.

use std::ops::Range;

use toml::de::DeTable;

use crate::loader::rules::Mistake;

/// The mistake and its bytes, if such a character causes the syntax error at the byte `error` of `text`.
pub(super) fn find(text: &str, error: usize) -> Option<(Range<usize>, Mistake<'static>)> {
    let start = text.get(..error)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let mut mended = text[..start].to_owned();
    let mut suspects = Vec::new();
    for (offset, found) in line.char_indices() {
        match meant_by(found) {
            Some(meant) => {
                suspects.push((
                    start + offset..start + offset + found.len_utf8(),
                    Mistake::Lookalike { found, meant },
                ));
                mended.push_str(meant);
            }
            None => mended.push(found),
        }
    }
    // They are harmless in a string or a comment, so they are the cause only if the line parses without them.
    let mended_line = start..=mended.len();
    mended.push_str(&text[start + line.len()..]);
    let (_, errors) = DeTable::parse_recoverable(&mended);
    if errors.iter().filter_map(toml::de::Error::span).any(|span| mended_line.contains(&span.start)) {
        return None;
    }
    suspects.into_iter().min_by_key(|(span, _)| span.start.abs_diff(error))
}

/// What should stand in the place of `found`, if it is such a character.
fn meant_by(found: char) -> Option<&'static str> {
    match found {
        '\u{201c}'..='\u{201e}' => Some("\""),
        '\u{2018}'..='\u{201a}' => Some("'"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some(""),
        _ => (found.is_whitespace() && !found.is_ascii()).then_some(" "),
    }
}
