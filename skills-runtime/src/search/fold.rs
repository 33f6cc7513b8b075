//! Removes the differences of spelling that people do not type consistently.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// `text` without accents, ligatures or full-width and half-width forms. Case stays, since it divides words.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // Composing again restores Hangul syllables and voiced kana, whose marks are not optional.
    text.nfkd().filter(|&c| !is_optional(c)).nfc().collect::<String>().into()
}

fn is_optional(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36f}' // Latin, Greek and Cyrillic accents
        | '\u{5b0}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' // Hebrew points
        | '\u{640}' | '\u{64b}'..='\u{65f}' // Arabic elongation and vowel marks
        | '\u{ad}' | '\u{200c}' | '\u{200d}' // the soft hyphen and joiners
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' // variation selectors
    )
}

/// `word` in lower case, with plain letters for those that Unicode does not decompose.
pub(super) fn lowercase(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    for c in word.chars().flat_map(char::to_lowercase) {
        match c {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}
