//! Finds the character that broke a TOML file, if it only looks like one of TOML's own.
//!
//! Web pages and word processors put these in, and the parser's message for them names another cause.

use std::ops::Range;

use toml::de::DeTable;

/// The bytes, the message and the help, if such a character causes the syntax error at the byte `error` of `text`.
pub(super) fn find(text: &str, error: usize) -> Option<(Range<usize>, String, &'static str)> {
    let start = text.get(..error)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let mut mended = text[..start].to_owned();
    let mut suspects = Vec::new();
    for (offset, found) in line.char_indices() {
        match meant_by(found) {
            Some((meant, kind, help)) => {
                let message = format!("TOML does not allow {kind} (U+{:04X}) here", u32::from(found));
                suspects.push((start + offset..start + offset + found.len_utf8(), message, help));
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
    suspects.into_iter().min_by_key(|(span, ..)| span.start.abs_diff(error))
}

/// If `found` is such a character: what should stand in its place, what it is called, and how to mend it.
fn meant_by(found: char) -> Option<(&'static str, &'static str, &'static str)> {
    let quote = |meant| (meant, "a curly quote", "write straight quotes");
    let space = |kind| (" ", kind, "replace it with an ordinary space");
    Some(match found {
        '\u{201c}'..='\u{201e}' => quote("\""),
        '\u{2018}'..='\u{201a}' => quote("'"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            ("", "an invisible character", "delete it")
        }
        '\u{a0}' => space("a no-break space"),
        _ if found.is_whitespace() && !found.is_ascii() => space("a typographic space"),
        _ => return None,
    })
}
