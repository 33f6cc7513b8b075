//! Splits text into words.
//!
//! Where a script does not put spaces around its words, each character stands for one. The index also holds
//! pairs of neighbours, which finds the real words without a dictionary.

use unicode_normalization::char::is_combining_mark;

use super::fold;

/// Anything longer is a hash or encoded data.
const WORD_BYTES: usize = 128;

/// How much of a word a piece of text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Word,
    /// A Han character or a Hangul syllable, which may be a word.
    Sign,
    /// Kana, or a letter of Thai or its neighbours, which means nothing alone.
    Sound,
}

impl Unit {
    /// What `c` is part of, unless it separates words.
    fn of(c: char) -> Option<Self> {
        match c {
            _ if c.is_ascii() => c.is_ascii_alphanumeric().then_some(Self::Word),
            _ if !c.is_alphanumeric() && !is_combining_mark(c) => None,
            '\u{3005}'..='\u{3007}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7a3}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{3ffff}' => Some(Self::Sign),
            '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3040}'..='\u{31ff}' => Some(Self::Sound),
            _ => Some(Self::Word),
        }
    }
}

/// Visits the words of `text` in order. One in camel case comes whole, and then in parts.
pub(super) fn split(text: &str, mut visit: impl FnMut(&str, Unit)) {
    // Piece by piece, so that one dash or emoji does not send a whole text through normalisation.
    for piece in text.split_ascii_whitespace().map(fold::plain) {
        let mut rest = &*piece;
        while let Some((word, unit, after)) = first(rest) {
            if word.len() <= WORD_BYTES {
                visit(word, unit);
                camel_case_parts(word, |part| visit(part, unit));
            }
            rest = after;
        }
    }
}

/// The first word of `text`, and what follows it.
fn first(text: &str) -> Option<(&str, Unit, &str)> {
    let (start, unit) = text.char_indices().find_map(|(at, c)| Some((at, Unit::of(c)?)))?;
    let text = &text[start..];
    let end = match unit {
        Unit::Word => text.find(|c| Unit::of(c) != Some(Unit::Word)).unwrap_or(text.len()),
        Unit::Sign | Unit::Sound => text.ceil_char_boundary(1),
    };
    // C, C++ and C# are three languages.
    let suffix = ["++", "#"].into_iter().find(|suffix| end == 1 && text[end..].starts_with(suffix));
    let (word, rest) = text.split_at(end + suffix.map_or(0, str::len));
    Some((word, unit, rest))
}

/// Visits `parse`, `HTTP` and `Reply` for `parseHTTPReply`, and nothing for `Reply` or `PDFs`.
fn camel_case_parts(word: &str, mut visit: impl FnMut(&str)) {
    let mut start = 0;
    for (before, (at, c)) in word.chars().zip(word.char_indices().skip(1)) {
        let opens_word = || word[at..].chars().skip(1).take(2).filter(|c| c.is_lowercase()).count() == 2;
        if c.is_uppercase() && (before.is_lowercase() || opens_word()) {
            visit(&word[start..at]);
            start = at;
        }
    }
    if start > 0 {
        visit(&word[start..]);
    }
}
