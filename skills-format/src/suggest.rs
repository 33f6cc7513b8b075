//! Finds what a mistyped word was meant to be.

/// No name is this long, and comparing costs the product of the two lengths.
const COMPARED_CHARS: usize = 128;

/// Up to `limit` of the candidates, those most like `word` first, however unlike they are.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>, limit: usize) -> Vec<&'a str> {
    let (word, mut ranked) = (folded(word), Vec::new());
    for candidate in candidates {
        let text = folded(candidate);
        let overlaps = text.contains(&word) || (text.len() > 2 && word.contains(&text));
        let distance = strsim::osa_distance(&word, &text);
        ranked.push((!overlaps && distance > 1, distance, candidate));
    }
    ranked.sort_unstable();
    ranked.dedup();
    ranked.into_iter().take(limit).map(|(.., candidate)| candidate).collect()
}

/// The candidate that `word` is plausibly a typo of. The order of the candidates does not matter.
pub fn likely<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(word);
    let tolerance = (word.chars().count() / 3).clamp(1, 3);
    let with_distance = |candidate| (strsim::osa_distance(&word, &folded(candidate)), candidate);
    let (distance, candidate) = candidates.into_iter().map(with_distance).min()?;
    (distance <= tolerance).then_some(candidate)
}

/// Whether two words differ by at most one slip of the keys, letter case aside.
pub fn within_one_typo(a: &str, b: &str) -> bool {
    // A slip adds or drops one character, which in ASCII is one byte.
    let slip_bytes = if a.is_ascii() && b.is_ascii() { 1 } else { char::MAX.len_utf8() };
    a.len().abs_diff(b.len()) <= slip_bytes && strsim::osa_distance(&folded(a), &folded(b)) <= 1
}

fn folded(word: &str) -> String {
    word.chars().take(COMPARED_CHARS).flat_map(char::to_lowercase).collect()
}
